// A 16-bit SMax against zero, compared with zero, gives the wrong answer. The output is the
// second input of each triple where max(first, 0) is not zero, and the third input otherwise.
// Kind:     violation
// Input:    1 10 20 0 10 20 -1 10 20 300 10 20
// Expected: 10 20 20 10
// Observed: 20 20 10 20 (NVIDIA 580)
// Cure:     widen-narrow-ints
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { uint o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex, yes = a[3 * i + 1], no = a[3 * i + 2];
    int16_t n = int16_t(a[3 * i]);
    int16_t m = max(n, int16_t(0));
    o[i] = mix(no, yes, int(m) != 0);
}
