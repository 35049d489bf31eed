// Length and Distance of a 16-bit scalar square it first and overflow from 256 upward. NVIDIA 580
// returns the magnitude.
// Kind:     permitted
// Input:    -3.0 1000.0
// Expected: 3.0 1000.0
// Observed: 3.0 inf (lavapipe 22.3.6 and 26.2.3)
// Cure:     scalar-length
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 2) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    o[i] = float(length(float16_t(a[i])));
}
