#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in flat float16_t value;
layout(location = 0) out float color;

void main()
{
    color = float(value);
}
