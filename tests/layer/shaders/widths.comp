#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int8_t small = int8_t(1);
layout(constant_id = 1) const uint16_t medium = 1us;
layout(constant_id = 2) const float16_t half_float = 1.0hf;
layout(constant_id = 3) const int64_t large = 1l;
layout(constant_id = 4) const double precise_float = 1.0lf;
layout(constant_id = 5) const bool flag = false;
layout(constant_id = 6) const int untouched = 9;
layout(binding = 0) buffer Data { float values[7]; };

void main()
{
    values = float[](float(small), float(medium), float(half_float), float(large),
                     float(precise_float), float(flag), float(untouched));
}
