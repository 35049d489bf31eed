#version 450
layout(constant_id = 7) const float factor = 3;
layout(constant_id = 2) const bool negates = false;
layout(binding = 0) buffer Data { float value; };

void main()
{
    value *= negates ? -factor : factor;
}
