// A value that is loaded inside a loop is zero after it, in the invocations that have left the loop
// before the others.
// Kind:     violation
// Input:    10 11 12 13
// Expected: 10 11 12 13
// Observed: 10 0 0 0 (lavapipe 22.3.6 and SwiftShader)
// Cure:     none
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    int last, step = 1;
    do {
        last = a[i];
        if (i != 0)
            break;
        step <<= 2;
    } while (step < 17);
    o[i] = last;
}
