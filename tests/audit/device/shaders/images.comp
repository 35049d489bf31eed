#version 460

layout(binding = 0) buffer Out { float results[]; };
layout(binding = 1) uniform sampler1D line;
layout(binding = 2) uniform sampler1DArray lines;
layout(binding = 3) uniform sampler2D planes[3];
layout(binding = 4) uniform sampler2DArray layers;
layout(binding = 5) uniform sampler3D volume;
layout(binding = 6) uniform samplerCube cube;
layout(binding = 7) uniform samplerCubeArray cubes;
layout(binding = 8) uniform sampler2DMS samples;
layout(binding = 9) uniform texture2D depths;
layout(binding = 10) uniform samplerShadow comparison;
layout(binding = 11, r32f) uniform image2D stored;

void main()
{
    results[0] = textureLod(line, 0.5, 0).x;
    results[1] = texelFetch(lines, ivec2(1, 1), 0).x;
    results[2] = textureLod(planes[1], vec2(0.5), 1).x;
    results[3] = textureLod(planes[2], vec2(1.25, 0.75), 0).x;
    results[4] = texelFetch(layers, ivec3(0, 0, 1), 1).x;
    results[5] = texelFetch(volume, ivec3(1, 0, 1), 0).x;
    results[6] = textureLod(cube, vec3(0, -1, 0), 0).x;
    results[7] = textureLod(cubes, vec4(0, 0, 1, 1), 0).x;
    results[8] = texelFetch(samples, ivec2(1), 3).x;
    results[9] = textureLod(sampler2DShadow(depths, comparison), vec3(0.25, 0.25, 0.5), 0);
    results[10] = textureLod(sampler2DShadow(depths, comparison), vec3(0.75, 0.25, 0.5), 0);
    imageStore(stored, ivec2(0, 1), 2 * imageLoad(stored, ivec2(1, 1)));
}
