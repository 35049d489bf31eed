// OpGroupNonUniformBroadcastFirst of a float that comes from an integer conversion and goes on
// into arithmetic aborts the process in the code generator ("LLVM ERROR: Cannot select").
// Kind:     violation
// Input:    10 11 12 13
// Expected: 20.0 20.0 20.0 20.0
// Observed: SIGABRT (lavapipe 22.3.6)
// Cure:     broadcast-first-shuffle
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    float x = float(a[i]);
    o[i] = 2.0 * subgroupBroadcastFirst(x);
}
