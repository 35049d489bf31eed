// Shows the levels that the control shader gave.
#version 450
layout(triangles) in;
layout(location = 0) out vec4 shown;

void main()
{
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    shown = vec4(gl_TessLevelOuter[0], gl_TessLevelOuter[1], gl_TessLevelOuter[2], gl_TessLevelInner[0]);
}
