#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 1) buffer Outputs { vec4 o; };

float root(float x) { return sqrt(x); }
float twice_root(float x) { return two * root(x); }

void main()
{
    float r = zero, lane = gl_LocalInvocationIndex;

    CASE r = twice_root(one) + twice_root(-two); // in root: GLSL.std.450.Sqrt makes a NaN from -2
    CASE for (float x = two; x > -4; x--) r += sqrt(x); // GLSL.std.450.Sqrt makes a NaN from -1
    CASE for (float x = one; x > -4; x--) r += sqrt(x) + log(x); // GLSL.std.450.Log makes an infinity from 0
    CASE { r = log(zero); if (one > zero) return; } // GLSL.std.450.Log makes an infinity from 0
    CASE r = lane / (lane - 37 * one); // OpFDiv makes an infinity from 37 and 0
    CASE if (zero > one) r = log(zero); // nothing
    barrier();
    if (gl_GlobalInvocationID.x == 0)
        o.x = r;
}
