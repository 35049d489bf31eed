#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(binding = 1) buffer Outputs { vec4 o; };

void main()
{
    CASE o.x = sqrt(-one); // GLSL.std.450.Sqrt makes a NaN from -1
}
