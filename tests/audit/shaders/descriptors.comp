// Arrays of descriptors, with an index that differs between invocations.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#include "compute.glsl"

layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { vec2 p; uint which[8]; };
layout(binding = 1) uniform texture2D planes[];
layout(binding = 2) uniform sampler state;
layout(binding = 3) uniform Block { vec4 v; } blocks[3];

void main()
{
    uint i = which[INVOCATION];

    put(textureLod(nonuniformEXT(sampler2D(planes[nonuniformEXT(i & 7)], state)), p, 0));
    put(blocks[nonuniformEXT(i % 3)].v);
}
