#version 450
layout(binding = 0) buffer Words { float words[]; };
layout(binding = 1) uniform sampler2DArrayShadow layers;
layout(binding = 2) uniform samplerCubeArrayShadow cubes;

// The sampler is a parameter, for handle-args-inline.
float compare(sampler2DArrayShadow map, vec2 at, float layer)
{
    return texture(map, vec4(at, layer, 0.5));
}

void main()
{
    vec2 at = vec2(words[0], words[1]);
    words[0] = compare(layers, at, 0.0);
    words[1] = compare(layers, at, 1.0);
    words[2] = textureOffset(layers, vec4(at - vec2(0.5, 0.0), 1.0, 0.5), ivec2(1, 0));
    words[3] = texture(cubes, vec4(0.25, 0.25, 1.0, 0.0), 0.5);
}
