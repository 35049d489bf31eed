#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in BUILT_INS gl_in[];
out BUILT_INS;
VARYINGS(in, shades[], firsts[], rests[], pairs[]);
VARYINGS(out, shade, first, rest, pair);

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        shade.color = shades[i].color + STEP;
#ifdef SIZED
        gl_PointSize = gl_in[i].gl_PointSize;
        shade.color.r *= gl_in[i].gl_PointSize / POINT_SIZE;
#endif
        first = firsts[i];
        rest = rests[i];
        pair = pairs[i];
        EmitVertex();
    }
}
