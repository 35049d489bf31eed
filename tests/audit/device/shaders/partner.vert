#version 460

layout(location = 0) flat out int passed;
layout(binding = 0) uniform In { int given; };

/* With y pointing down, these run counter-clockwise. */
const vec2 corners[] = {{-1, -1}, {-1, 3}, {3, -1}};

void main()
{
    passed = given;
    gl_Position = vec4(corners[gl_VertexIndex], 0.5, 1);
}
