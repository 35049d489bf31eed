// UnpackHalf2x16 of a constant loses its second component. The same word read from a buffer
// unpacks correctly. The packed word holds the halves 1.0 and 0.5.
// Kind:     violation
// Input:    0x38003c00
// Expected: 1.0 0.5 1.0 0.5
// Observed: 1.0 0.0 1.0 0.5 (lavapipe 22.3.6)
// Cure:     scalarize-unpack-half
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    vec2 constant = unpackHalf2x16(0x38003c00u), loaded = unpackHalf2x16(a[0]);
    o[0] = constant.x;
    o[1] = constant.y;
    o[2] = loaded.x;
    o[3] = loaded.y;
}
