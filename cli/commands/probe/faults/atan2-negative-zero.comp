// Atan2 with y = -0 is half a turn off. The inputs are pairs (y, x); the output is 100 times the
// magnitude of the angle, rounded.
// Kind:     violation
// Input:    -0.0 1.0 -0.0 -1.0 0.0 1.0
// Expected: 0 314 0
// Observed: 314 0 0 (SwiftShader)
// Cure:     atan2-signed-zero
#version 450
layout(local_size_x = 3) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    float y = a[2 * i], x = a[2 * i + 1];
    float r = atan(y, x);
    o[i] = int(round(100.0 * abs(r)));
}
