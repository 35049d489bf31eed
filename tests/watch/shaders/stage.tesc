#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(vertices = 3) out;

void main()
{
    float level = 1;

    CASE level = min(one / (gl_InvocationID - one), 1) > 0 ? 2 : 1; // OpFDiv makes an infinity from 1 and 0
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter[gl_InvocationID] = level;
    gl_TessLevelInner[0] = 1;
}
