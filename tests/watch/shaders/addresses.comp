#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#include "common.glsl"
layout(binding = 1) buffer Outputs { vec4 o; };
layout(buffer_reference) buffer Elsewhere { float value; };

void main()
{
    Elsewhere elsewhere = Elsewhere(floatBitsToUint(o.zw));

    CASE o.x = sqrt(-two); // GLSL.std.450.Sqrt makes a NaN from -2
    if (zero > one)
        elsewhere.value = one;
}
