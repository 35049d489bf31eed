// A 16-bit float passed between stages aborts the process in the code generator. The module is
// valid, but the device lacks storageInputOutput16, so the program is at fault. NVIDIA 580 lacks
// the feature too and draws correctly.
// Vertex:   triangle.vert -DHALF_IO
// Kind:     permitted
// Input:    none
// Expected: 1.5 0.5 0.0 1.0
// Observed: SIGABRT (lavapipe 22.3.6 and 26.2.3)
// Cure:     f16-io
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in f16vec2 pixel;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(f16vec2(pixel), 0.0, 1.0);
}
