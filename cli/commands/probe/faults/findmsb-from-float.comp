// FindSMsb of a negative integer that comes from a float conversion is one too high where the
// integer is minus a power of two. For a negative operand the result is the highest 0 bit, or -1
// if there is none.
// Kind:     violation
// Input:    -1.0 -4.0 -5.0 8.0
// Expected: -1 1 2 3
// Observed: 0 2 2 3 (lavapipe 26.2.3)
// Cure:     unsigned-find-msb
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    int n = int(a[i]);
    o[i] = findMSB(n);
}
