#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main()
{
    float depth = 0;

    CASE depth = 1 / (one / (gl_VertexIndex - two)); // OpFDiv makes an infinity from 1 and 0
    CASE depth = one / (gl_VertexIndex + two); // nothing
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, abs(depth) / 2, 1);
}
