#version 450
layout(vertices = 3) out;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter = float[4](2.0, 9.0, 40.0, 1.0);
    gl_TessLevelInner[0] = 12.0;
}
