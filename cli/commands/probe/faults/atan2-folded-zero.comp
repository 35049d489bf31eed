// Atan2 is NaN where y is a constant -0 that comes out of a vector, and x is negative.
// Kind:     violation
// Input:    0
// Expected: 1
// Observed: 0 (lavapipe 22.3.6)
// Cure:     atan2-signed-zero
// Rule:     off
#version 450
layout(local_size_x = 1) in;
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    int first = 0;
    o[0] = int(abs(atan(vec3(-0.0)[first], -0.0625)) > 3.0);
}
