// Trunc on a 64-bit float beyond 2^24 returns its operand unchanged. On 26.2.3 the operand must
// differ between invocations. Each x is the sum of a pair of inputs; the output is x - trunc(x).
// Kind:     permitted
// Input:    100.0 0.25 16777216.0 0.25 -1000000000.0 -0.5
// Expected: 0.25 0.25 -0.5
// Observed: 0.25 0.0 0.0 (lavapipe 22.3.6 and 26.2.3, AVX2 processor)
// Cure:     trunc-f64-floor
#version 450
layout(local_size_x = 3) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    double x = double(a[2 * i]) + double(a[2 * i + 1]);
    double whole = trunc(x);
    o[i] = float(x - whole);
}
