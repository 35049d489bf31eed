#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "common.glsl"
layout(binding = 1) buffer Outputs { vec4 o; };

void main()
{
    f16vec2 halves = f16vec2(two * 150, one);
    double huge = 1e200lf * one;
    dmat4 m = dmat4(huge);

    CASE o.xy = halves * halves; // OpFMul makes an infinity from (300, 1) and (300, 1)
    CASE o.x = uintBitsToFloat(packFloat2x16(f16vec2(big))); // OpFConvert makes an infinity from 1e+30
    CASE o.x = uintBitsToFloat(packFloat2x16(f16vec2(int(two) * -50000))); // OpConvertSToF makes an infinity from -100000
    CASE o.x = float(huge) > 0 ? 1 : 0; // OpFConvert makes an infinity from 1e+200
    CASE o.x = float(sqrt(-0.1lf * one)); // GLSL.std.450.Sqrt makes a NaN from -0.1
    CASE o.x = float((m * m)[3][3]); // OpMatrixTimesMatrix makes an infinity from ((1e+200, 0, 0, 0), (0, 1e+200, 0, 0), (0, 0, 1e+200, 0), (0, 0, 0, 1e+200)) and ((1e+200, 0, 0, 0), (0, 1e+200, 0, 0), (0, 0, 1e+200, 0), (0, 0, 0, 1e+200))
    CASE o.xy = vec2(float16_t(infinity), float(double(nan) * huge)); // nothing
    CASE o.xy = vec2(halves.x * halves.y, float(huge * big / huge)); // nothing
}
