// The subgroup instructions of the extensions before Vulkan 1.1.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
#include "compute.glsl"

layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[]; };

void main()
{
    int x = a[INVOCATION];

    put(unpackUint2x32(ballotARB(x > 0))), put(readFirstInvocationARB(x));
    put(readInvocationARB(x, 2)), put(anyInvocationARB(x > 0)), put(allInvocationsARB(x > 0));
    put(allInvocationsEqualARB(x > 0));
}
