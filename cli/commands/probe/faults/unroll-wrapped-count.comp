// A loop whose unsigned counter ends it by wrapping around runs once too often when it is unrolled.
// Kind:     violation
// Input:    0
// Expected: 2
// Observed: 3 (lavapipe 22.3.6 and 26.2.3)
// Cure:     loop-dont-unroll
// Rule:     off
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    int turns = a[0];
    for (uint i = 0xfffffffeu; i >= 2u; i++)
        turns++;
    o[0] = turns;
}
