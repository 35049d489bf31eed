#version 450
layout(binding = 0) uniform texture2DArray layers;
layout(binding = 1) uniform sampler nearest;
layout(location = 0) out float color;

void main()
{
    color = textureLod(sampler2DArray(layers, nearest), vec3(0.5, 0.5, int(gl_FragCoord.x)), 1.0).x;
}
