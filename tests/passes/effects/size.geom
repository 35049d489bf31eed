// Shows the size that the vertex shader gave.
#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) out vec4 shown;

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        shown = vec4(gl_in[i].gl_PointSize);
        EmitVertex();
    }
}
