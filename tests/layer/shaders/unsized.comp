#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer Data { float value; };
layout(set = 1, binding = 3) buffer Source { float value; } sources[];

void main()
{
    value = sources[uint(value)].value;
}
