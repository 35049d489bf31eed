// OpFMod and OpFRem of an exact multiple give the divisor instead of zero. The inputs are four
// pairs.
// Kind:     permitted
// Input:    41.0 41.0 94.0 47.0 255.0 255.0 7.5 2.0
// Expected: 0.0 0.0 0.0 1.5
// Observed: 41.0 47.0 255.0 1.5 (NVIDIA 580)
// Cure:     reduce-float-remainder
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    float y = a[2 * i + 1], r = mod(a[2 * i], y);
    o[i] = r;
}
