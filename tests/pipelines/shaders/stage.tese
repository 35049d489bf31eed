#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(triangles) in;
in BUILT_INS gl_in[gl_MaxPatchVertices];
out BUILT_INS;
VARYINGS(in, shades[], firsts[], rests[], pairs[]);
VARYINGS(out, shade, first, rest, pair);

void main()
{
    gl_Position = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position +
                  gl_TessCoord.z * gl_in[2].gl_Position;
#ifdef SIZED
    gl_PointSize = gl_in[0].gl_PointSize;
#endif
    shade.color = shades[0].color + STEP;
    first = firsts[0];
    rest = rests[1];
    pair = pairs[2];
}
