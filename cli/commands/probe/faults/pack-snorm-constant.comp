// PackSnorm4x8 of a constant fills every byte above a negative component with ones. The same
// numbers read from a buffer pack correctly.
// Kind:     violation
// Input:    -1 1
// Expected: 0x7f7f7f81 0x7f7f7f81
// Observed: 0xffffff81 0x7f7f7f81 (lavapipe 22.3.6)
// Cure:     expand=GLSL.std.450.PackSnorm4x8
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    vec4 constant = vec4(-1.0, 1.0, 1.0, 1.0);
    o[0] = int(packSnorm4x8(constant));
    o[1] = int(packSnorm4x8(vec4(a[0], a[1], a[1], a[1])));
}
