// UnpackHalf2x16 of a loaded word crashes, or gives the halves' bits. It needs a processor for
// which lavapipe has no shaderFloat16. The packed word holds the halves 1.0 and 0.5.
// Kind:     violation
// Input:    0x38003c00
// Expected: 1.0 0.5
// Observed: a crash (lavapipe 22.3.6, emulated AArch64; 22.3.6 and 26.2.3 without F16C)
// Cure:     expand=GLSL.std.450.UnpackHalf2x16
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { vec2 o; };

void main()
{
    o = unpackHalf2x16(a[0]);
}
