// All loops in one run of a shader share a budget of 65535 iterations; once it is spent they end
// early, silently.
// Kind:     violation
// Input:    100000 1
// Expected: 100000
// Observed: 65535 (lavapipe 22.3.6)
// Cure:     none
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { uint o[]; };

void main()
{
    uint sum = 0;
    for (uint i = 0; i < a[0]; i++)
        sum += a[1];
    o[0] = sum;
}
