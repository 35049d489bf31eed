// Tanh of a large argument is NaN. The output is 100 times the result, rounded, or 999 for NaN.
// Kind:     permitted
// Input:    0.5 100.0 -100.0
// Expected: 46 100 -100
// Observed: 46 999 999 (SwiftShader)
// Cure:     saturate-tanh
#version 450
layout(local_size_x = 3) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    float r = tanh(a[i]);
    o[i] = isnan(r) ? 999 : int(round(100.0 * r));
}
