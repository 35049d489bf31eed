#version 450
layout(binding = 0) buffer Marks { float marks[3]; };

void main()
{
    marks[2] = 1;
}
