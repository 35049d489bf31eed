// OpGroupNonUniformAllEqual of vectors looks at their first components alone.
// Kind:     violation
// Input:    7 8 9 10
// Expected: 0 0 0 0
// Observed: 1 1 1 1 (SwiftShader)
// Cure:     scalarize-all-equal
#version 450
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    o[i] = int(subgroupAllEqual(ivec2(a[0], a[i])));
}
