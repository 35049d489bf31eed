#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(triangles) in;

void main()
{
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    CASE gl_Position.z = exp2(log2(gl_TessCoord.x)); // GLSL.std.450.Log2 makes an infinity from 0
}
