// OpSDotAccSat of constants wraps around where the sum should saturate. OpSUDotAccSat does so too.
// The dot product here is -4.
// Kind:     violation
// Input:    2
// Expected: 0x80000000 0x80000000
// Observed: 0x7ffffffc 0x80000000 (lavapipe 22.3.6)
// Cure:     opaque=OpSDotAccSat+OpSUDotAccSat
#version 450
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4453)
int dot_and_add(int x, int y, int sum, spirv_literal int format);

void main()
{
    o[0] = dot_and_add(2, -2, -2147483648, 0);
    o[1] = dot_and_add(a[0], -2, -2147483648, 0);
}
