#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        CASE gl_Position.z = min(two / (two - i), 1); // OpFDiv makes an infinity from 2 and 0
        EmitVertex();
    }
}
