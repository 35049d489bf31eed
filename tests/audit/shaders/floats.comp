// Arithmetic and comparisons of floats.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { vec2 a, b, c; int n; };

OP(116) vec2 quantize(vec2 x);
OP(140) vec2 remainder(vec2 x, vec2 y);
OP(181) bool unordered_equal(float x, float y);
OP(182) bool ordered_not_equal(float x, float y);
OP(185) bool unordered_less(float x, float y);
OP(187) bool unordered_greater(float x, float y);
OP(189) bool unordered_at_most(float x, float y);
OP(191) bool unordered_at_least(float x, float y);
GLSL(79) vec2 number_min(vec2 x, vec2 y);
GLSL(80) vec2 number_max(vec2 x, vec2 y);
GLSL(81) vec2 number_clamp(vec2 x, vec2 least, vec2 greatest);
GLSL(51) vec2 frexp_through(vec2 x, spirv_by_reference ivec2 exponent);

struct Parts { vec2 fraction, whole; };
GLSL(36) Parts modf_struct(vec2 x);

void main()
{
    vec2 x = a, y = b, z = c, above = x + abs(y) + 1, whole;
    ivec2 exponent;

    put(x + y), put(x - y), put(x * y), put(x / y), put(-x), put(x * y.x), put(fma(x, y, z));
    put(mod(x, y)), put(remainder(x, y)), put(quantize(x)), put(abs(x)), put(sign(x));
    put(floor(x)), put(ceil(x)), put(trunc(x)), put(round(x)), put(roundEven(x)), put(fract(x));
    put(min(x, y)), put(max(x, y)), put(clamp(z, x, above)), put(mix(x, y, z)), put(step(x, y));
    put(number_min(x, y)), put(number_max(x, y)), put(number_clamp(z, x, above));
    put(smoothstep(x, above, z)), put(ldexp(x, ivec2(n & 7, -3)));
    put(modf(x, whole)), put(whole), put(modf_struct(y).fraction), put(modf_struct(y).whole);
    put(frexp(x, exponent)), put(exponent), put(frexp_through(y, exponent)), put(exponent);

    put(x.x == y.x), put(x.x != y.x), put(x.x < y.x), put(x.x <= y.x), put(x.x > y.x);
    put(x.x >= y.x), put(unordered_equal(x.x, y.x)), put(ordered_not_equal(x.x, y.x));
    put(unordered_less(x.x, y.x)), put(unordered_greater(x.x, y.x));
    put(unordered_at_most(x.x, y.x)), put(unordered_at_least(x.x, y.x));
    put(any(isnan(x))), put(all(isinf(y)));

    put(ivec2(x)), put(uvec2(abs(x))), put(float(n)), put(float(uint(n)));
    put(packHalf2x16(x)), put(packUnorm2x16(x)), put(packSnorm2x16(x));
    put(packUnorm4x8(vec4(x, y))), put(packSnorm4x8(vec4(x, y)));
    put(unpackHalf2x16(n)), put(unpackUnorm2x16(n)), put(unpackSnorm2x16(n));
    put(unpackUnorm4x8(n)), put(unpackSnorm4x8(n));
}
