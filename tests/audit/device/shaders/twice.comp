#version 460

layout(constant_id = 0) const uint factor = 2;
layout(binding = 0) buffer Values { uint value; };

void main()
{
    value *= factor;
}
