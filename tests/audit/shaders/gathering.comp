// Gathering, with each kind of offset.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { vec3 p; ivec2 offset; };
layout(binding = 1) uniform sampler2D plane;
layout(binding = 2) uniform usampler2DArray planes;
layout(binding = 3) uniform samplerCube cube;
layout(binding = 4) uniform sampler2DShadow depths;

const ivec2 offsets[] = {{-1, 0}, {2, 1}, {0, -3}, {7, 2}};

void main()
{
    put(textureGather(plane, p.xy, 2)), put(textureGatherOffset(plane, p.xy, offset & 3));
    put(textureGatherOffsets(plane, p.xy, offsets, 1)), put(textureGather(planes, p, 3));
    put(textureGather(cube, p - 0.5)), put(textureGather(depths, p.xy, p.z));
}
