// Integers of 8, 16 and 64 bits, in buffers that several widths share.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { i8vec2 a; u8vec2 b; i16vec2 c; u16vec2 d; i64vec2 e; u64vec2 f; };
layout(binding = 1) buffer Out { int8_t o8[16]; int16_t o16[16]; int64_t o64[16]; };

#define OPERATE(S, U, x, u, o) \
    o[0] = x[0] + x[1], o[1] = x[0] * x[1], o[2] = -x[0], o[3] = x[0] / (x[1] & S(63) | S(2)); \
    o[4] = x[0] >> (u[0] & U(7)), o[5] = S(u[0] >> (u[1] & U(7))), o[6] = x[0] << 3; \
    o[7] = S(u[0] % (u[1] | U(1))), o[8] = min(x[0], x[1]), o[9] = S(max(u[0], u[1])); \
    o[10] = abs(x[0]), o[11] = sign(x[0]), o[12] = S(x[0] < x[1]), o[13] = S(u[0] < u[1]); \
    put(int(x[0])), put(uint(u[0])), put(float(x[0])), put(float(u[0]))

void main()
{
    OPERATE(int8_t, uint8_t, a, b, o8);
    OPERATE(int16_t, uint16_t, c, d, o16);
    OPERATE(int64_t, uint64_t, e, f, o64);
    o8[14] = int8_t(e.x), o16[14] = pack16(a), o64[14] = pack64(i16vec4(c, d)), o64[15] = a.x;
    put(unpack32(f.x)), put(uvec4(unpack8(pack32(d))));
}
