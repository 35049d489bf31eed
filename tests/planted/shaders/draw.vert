#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) in vec4 attribute_value;
layout(location = 0) flat out vec4 passed;

void main()
{
    passed = attribute_value + dot(v.xyz, v.xyz);
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
