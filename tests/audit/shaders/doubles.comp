// Floats of 64 bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { dvec2 a, b; dmat2 m; float single; int64_t whole; };
layout(binding = 1) writeonly buffer Out { dvec2 o[]; };

void main()
{
    dvec2 x = a, y = b;

    o[0] = x + y, o[1] = x * y, o[2] = x / y, o[3] = fma(x, y, x), o[4] = sqrt(abs(x));
    o[5] = floor(x), o[6] = fract(x), o[7] = min(x, -y), o[8] = m * x, o[9] = normalize(x);
    o[10] = dvec2(single, whole), o[11] = dvec2(int(whole), determinant(m)), o[12] = sign(x);
    o[13].x = packDouble2x32(uvec2(whole, 0x40000000 | whole & 0xfffff));
    put(vec2(x)), put(ivec2(x)), put(x.x < y.x), put(unpackDouble2x32(x.x));
}
