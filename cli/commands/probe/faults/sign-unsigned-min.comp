// The unsigned minimum of a large constant and an integer's sign takes the sign -1 for the lesser.
// Kind:     violation
// Input:    -5
// Expected: -2
// Observed: -1 (lavapipe 26.2.3)
// Cure:     expand=GLSL.std.450.SSign
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    o[0] = int(min(0xfffffffeu, uint(sign(a[0]))));
}
