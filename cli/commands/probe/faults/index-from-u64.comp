// A vector's index that comes from a float by way of a 64-bit integer always picks the second of two
// components.
// Kind:     violation
// Input:    0.15 0.75 1.5 2.0
// Expected: 3 3 7 3
// Observed: 7 7 7 7 (NVIDIA 580)
// Cure:     expand=OpVectorExtractDynamic
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    o[i] = ivec2(3, 7)[uint(uint64_t(a[i])) & 1u];
}
