// OpGroupNonUniformAllEqual takes a NaN as equal to everything.
// Kind:     permitted
// Input:    1.0 2.0 3.0 0x7fc00000
// Expected: 0 0 0 0
// Observed: 1 1 1 1 (lavapipe 22.3.6 and 26.2.3)
// Cure:     all-equal-ordered
#version 450
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { uint o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    o[i] = uint(subgroupAllEqual(a[i]));
}
