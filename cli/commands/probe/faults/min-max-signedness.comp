// SMin of constants of an unsigned type compares them as unsigned. SMax does so too, and UMin and
// UMax of a signed type compare as signed.
// Kind:     violation
// Input:    -5
// Expected: -5 -5
// Observed: 2 -5 (SwiftShader)
// Cure:     min-max-signedness
#version 450
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { uint o[]; };

spirv_instruction(set = "GLSL.std.450", id = 39)
uint signed_min(uint x, uint y);

void main()
{
    o[0] = signed_min(2u, 0xfffffffbu);
    o[1] = signed_min(2u, a[0]);
}
