// The absolute value of the lowest integer wraps around, but what is computed from it counts as not
// negative. SPIR-V lets a compiler assume that only with NoSignedWrap.
// Kind:     violation
// Input:    0x80000000
// Expected: 1
// Observed: -1 (lavapipe 22.3.6)
// Cure:     opaque=GLSL.std.450.SAbs
// Rule:     off
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    o[0] = abs(abs(a[0]) >> 31);
}
