#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(location = 0) out vec4 o;

void cut(float x) { if (!(x < one)) discard; }

// The picture is three pixels wide, so those of the fourth column are helpers.
void main()
{
    float column = floor(gl_FragCoord.x);

    o = vec4(1);
    CASE o.x = sqrt(one - column); // GLSL.std.450.Sqrt makes a NaN from -1
    CASE { o.x = one / (column - one); o.y = dFdx(column * two); } // OpFDiv makes an infinity from 1 and 0
    CASE { cut(one / (column - two)); o.x = column; } // OpFDiv makes an infinity from 1 and 0
    CASE { cut(column); o.x = sqrt(-column); } // nothing
    CASE o.x = dFdx(sqrt(two - column)); // nothing
}
