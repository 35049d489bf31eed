#version 460

layout(location = 0) flat in int passed;
layout(binding = 1) buffer Out { int sum; };

void main()
{
    atomicAdd(sum, passed);
}
