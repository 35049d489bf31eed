// Sampling with a given level or gradient, in each dimension.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { vec4 p, slope; float level; };
layout(binding = 1) uniform sampler1D row;
layout(binding = 2) uniform sampler2D plane;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 5) uniform isampler2D integral;
layout(binding = 6) uniform sampler2DShadow depths;

void main()
{
    put(textureLod(row, p.x, level)), put(textureLodOffset(volume, p.xyz, level, ivec3(1, -1, 1)));
    put(textureLod(cubes, p - vec4(0.5, 0.5, 0.5, 0), level)), put(textureLod(integral, p.xy, level));
    put(textureGrad(plane, p.xy, slope.xy, slope.zw)), put(textureProjLod(plane, p.xyz, level));
    put(textureLod(depths, p.xyz, level)), put(textureProjLod(depths, p, level));
}
