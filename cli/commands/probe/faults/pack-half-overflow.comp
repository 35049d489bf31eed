// PackHalf2x16 turns infinity, and a finite value too large for 16 bits, into NaN. The output is
// 1 where the half is NaN.
// Kind:     permitted
// Input:    1.0 1000000.0 0x7f800000
// Expected: 0 0 0
// Observed: 0 1 1 (SwiftShader)
// Cure:     pack-half-infinity
#version 450
layout(local_size_x = 3) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { uint o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex, h = packHalf2x16(vec2(a[i], 0.0));
    o[i] = uint((h & 0x7fffu) > 0x7c00u);
}
