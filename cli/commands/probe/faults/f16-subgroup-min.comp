// OpGroupNonUniformFMin and FMax on a 16-bit float crash the process when the shader runs.
// Kind:     violation
// Input:    3.0 1.0 4.0 2.0
// Expected: 1.0 1.0 1.0 1.0
// Observed: SIGSEGV (lavapipe 26.2.3 with LLVM 23.1.1, in a program that does not link libm)
// Cure:     widen-f16-subgroup
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    float16_t x = float16_t(a[i]);
    o[i] = float(subgroupMin(x));
}
