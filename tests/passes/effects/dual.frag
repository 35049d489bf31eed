#version 450
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 factor;

void main()
{
    colour = vec4(0, 1, 0, 0);
    factor = vec4(0.5, 0.5, 0.25, 0.75);
}
