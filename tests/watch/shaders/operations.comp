#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 1) buffer Outputs { vec4 o; };

void main()
{
    float minus = -one;
    vec2 pair = vec2(one, zero), large = vec2(big, two);
    mat2 m = mat2(big, one, two, zero), flat_ = mat2(one, two, one, two);
    int exponent;

    CASE o.x = sqrt(minus); // GLSL.std.450.Sqrt makes a NaN from -1
    CASE o.x = log2(zero); // GLSL.std.450.Log2 makes an infinity from 0
    CASE o.x = exp2(big); // GLSL.std.450.Exp2 makes an infinity from 1e+30
    CASE o.x = minus / zero; // OpFDiv makes an infinity from -1 and 0
    CASE o.xy = pair.yx / pair.yy; // OpFDiv makes a NaN from (0, 1) and (0, 0)
    CASE o.xy = large * big; // OpVectorTimesScalar makes an infinity from (1e+30, 2) and 1e+30
    CASE o.x = dot(large, large); // OpDot makes an infinity from (1e+30, 2) and (1e+30, 2)
    CASE o.x = fma(big, big, one); // GLSL.std.450.Fma makes an infinity from 1e+30, 1e+30 and 1
    CASE o.xy = normalize(pair.yy); // GLSL.std.450.Normalize makes a NaN from (0, 0)
    CASE o.xy = m * large; // OpMatrixTimesVector makes an infinity from ((1e+30, 1), (2, 0)) and (1e+30, 2)
    CASE o = vec4(m * big); // OpMatrixTimesScalar makes an infinity from ((1e+30, 1), (2, 0)) and 1e+30
    CASE o = vec4(inverse(flat_)); // GLSL.std.450.MatrixInverse makes an infinity from ((1, 2), (1, 2))
    CASE o.xy = unpackHalf2x16(uint(two) * 0x3f00u); // GLSL.std.450.UnpackHalf2x16 makes a NaN from 32256
    CASE o.x = uintBitsToFloat(packHalf2x16(large)); // GLSL.std.450.PackHalf2x16 makes an infinity from (1e+30, 2)

    // The origin, and not what carries it on.
    CASE o.x = abs(sqrt(minus) * two + one) / zero; // GLSL.std.450.Sqrt makes a NaN from -1
    CASE o.xy = vec2(nan * two, sqrt(infinity) - infinity); // nothing
    CASE o.xy = normalize(vec2(infinity, one)); // nothing
    CASE o.xy = vec2(nan, one) / pair; // OpFDiv makes an infinity from (nan, 1) and (1, 0)
    CASE o.xy = vec2(nan, one) / pair.xx; // nothing
    CASE o.x = uintBitsToFloat(uint(int(minus))); // nothing
    CASE o = vec4(m * flat_) + frexp(big, exponent) + modf(two, minus); // nothing
}
