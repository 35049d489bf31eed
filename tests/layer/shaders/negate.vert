#version 450
layout(push_constant) uniform Data { float value; };
layout(location = 0) out flat float negated;

void main()
{
    negated = -value;
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
