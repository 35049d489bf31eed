// A negated value that wraps to the lowest 16-bit (or 8-bit) integer counts as positive in the
// signed shift or division that follows.
// Kind:     violation
// Input:    6 0x8000
// Expected: -3 -16384
// Observed: -3 16384 (NVIDIA 580)
// Cure:     widen-narrow-ints
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 2) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    int16_t n = int16_t(-a[i]);
    o[i] = int(n >> 1);
}
