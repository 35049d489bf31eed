// RoundEven on a 64-bit float rounds halves toward zero instead of to the even neighbour. On
// 26.2.3 the operand must differ between invocations.
// Kind:     violation
// Input:    0.5 1.5 2.5 3.5 -1.5 -7.5
// Expected: 0 2 2 4 -2 -8
// Observed: 0 1 2 3 -1 -7 (lavapipe 22.3.6 and 26.2.3, AVX2 processor)
// Cure:     round-f64-floor
#version 450
layout(local_size_x = 6) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    o[i] = int(roundEven(double(a[i])));
}
