#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_16bit_storage : require
#include "common.glsl"
layout(binding = 1) buffer Outputs { f16vec2 o; };

// The module may only store and convert halves.
void main()
{
    CASE o = f16vec2(vec2(one, two * 35000)); // OpFConvert makes an infinity from (1, 70000)
    CASE o = f16vec2(vec2(infinity, two * 32752)); // nothing
}
