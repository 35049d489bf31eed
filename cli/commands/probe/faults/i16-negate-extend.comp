// A 16-bit (or 8-bit) negation that wraps to the lowest integer is positive once it is converted to
// 32 bits.
// Kind:     violation
// Input:    0x00060000 0x80000000
// Expected: -6 -32768
// Observed: -6 32768 (NVIDIA 580)
// Cure:     widen-narrow-ints
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    o[i] = ivec2(-unpack16(a[i])).y;
}
