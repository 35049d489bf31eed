#version 450
layout(binding = 0) buffer In { float f[]; };
layout(binding = 1) buffer Out { float o[]; };
layout(constant_id = 0) const float gain = 1.0;

void main()
{
    o[0] = f[0] * gain;
}
