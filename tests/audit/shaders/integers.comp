// Arithmetic, bits and comparisons of 32-bit integers, and booleans.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { ivec2 a, b; uvec2 c, d; };

OP(138) ivec2 remainder(ivec2 x, ivec2 y);
OP(166) bool either(bool x, bool y);
OP(167) bool both(bool x, bool y);

void main()
{
    ivec2 x = a, y = b, high, low;
    uvec2 u = c, v = d, carry, rest;
    int offset = x.x & 15, count = y.x & 15;
    bool p = x.x < y.x, q = u.x < v.x;

    put(x + y), put(x - y), put(x * y), put(-x), put(x / (y | 2)), put(u / (v | 1));
    put(u % (v | 1)), put((x & 0xffff) % (y & 0xff | 1)), put(remainder(x & 0xffff, y & 0xff | 1));
    put(u ^ ~v), put(x << count), put(x >> count), put(u >> count);
    put(bitfieldExtract(x, offset, count)), put(bitfieldExtract(u, offset, count));
    put(bitfieldInsert(x, y, offset, count)), put(bitfieldReverse(u)), put(bitCount(u));
    put(findLSB(u)), put(findMSB(u)), put(findMSB(x)), put(abs(x)), put(sign(x));
    put(min(x, y)), put(max(x, y)), put(min(u, v)), put(max(u, v));
    put(clamp(x, -3, count)), put(clamp(u, 2, count + 2));
    put(uaddCarry(u, v, carry)), put(carry), put(usubBorrow(u, v, carry)), put(carry);
    umulExtended(u, v, carry, rest), put(carry), put(rest);
    imulExtended(x, y, high, low), put(high), put(low);

    put(p), put(x.x <= y.x), put(x.x > y.x), put(x.x >= y.x), put(x == y), put(x != y);
    put(q), put(u.x <= v.x), put(u.x > v.x), put(u.x >= v.x);
    put(!p), put(p == q), put(p != q), put(either(p, q)), put(both(p, q));
}
