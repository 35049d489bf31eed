#version 460

layout(location = 0) in vec2 position;
layout(location = 3) in int number;
layout(binding = 0) buffer Out { float results[]; };

void main()
{
    results[gl_VertexIndex] = position.y + number;
    gl_Position = vec4(position, 0, 1);
}
