#version 450
layout(constant_id = 7) const float red = 0;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(red, 0, 0, 1);
}
