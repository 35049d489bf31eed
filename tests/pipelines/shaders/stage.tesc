#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(vertices = 3) out;
in BUILT_INS gl_in[gl_MaxPatchVertices];
out BUILT_INS gl_out[];
VARYINGS(in, shades[], firsts[], rests[], pairs[]);
VARYINGS(out, shade[], first[], rest[], pair[]);

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
#ifdef SIZED
    gl_out[gl_InvocationID].gl_PointSize = gl_in[gl_InvocationID].gl_PointSize;
#endif
    shade[gl_InvocationID].color = shades[gl_InvocationID].color + STEP;
    first[gl_InvocationID] = firsts[gl_InvocationID];
    rest[gl_InvocationID] = rests[gl_InvocationID];
    pair[gl_InvocationID] = pairs[gl_InvocationID];
    barrier();
    gl_TessLevelOuter = float[](2, 2, 2, 2);
    gl_TessLevelInner[0] = 2;
}
