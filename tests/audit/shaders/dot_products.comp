// Dot products of integers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { uint a, b, c; ivec3 x, y; };

#define DOT(number) \
    spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6016, 6018, 6019], id = number)
DOT(4450) int signed_dot(ivec3 x, ivec3 y);
DOT(4451) uint unsigned_dot(uint x, uint y, spirv_literal int format);
DOT(4452) int mixed_dot(uint x, uint y, spirv_literal int format);
DOT(4453) int signed_dot_add(uint x, uint y, int sum, spirv_literal int format);
DOT(4454) uint unsigned_dot_add(uint x, uint y, uint sum, spirv_literal int format);
DOT(4455) int mixed_dot_add(uint x, uint y, int sum, spirv_literal int format);

void main()
{
    put(signed_dot(x, y)), put(unsigned_dot(a, b, 0)), put(mixed_dot(a, b, 0));
    put(signed_dot_add(a, b, int(c), 0)), put(unsigned_dot_add(a, b, c, 0));
    put(mixed_dot_add(a, b, int(c), 0));
}
