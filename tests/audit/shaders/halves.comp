// Floats of 16 bits, and RelaxedPrecision.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { f16vec2 a, b; mediump vec2 c, d; mediump ivec2 n; };
layout(binding = 1) writeonly buffer Out { f16vec2 o[]; };

mediump vec2 blend(mediump vec2 x, mediump vec2 y) { return mix(x, y, x); }

void main()
{
    f16vec2 x = a, y = b;

    o[0] = x + y, o[1] = x * y, o[2] = x / y, o[3] = fma(x, y, x), o[4] = sqrt(abs(x));
    o[5] = floor(x), o[6] = fract(x), o[7] = max(x, -y), o[8] = f16vec2(c), o[9] = f16vec2(n);
    put(vec2(x)), put(ivec2(x)), put(x.x < y.x), put(packFloat2x16(x)), put(float(dot(x, y)));
    put(c * d + c), put(blend(c, d)), put(exp2(c)), put(n * n + 1), put(n >> 1);
}
