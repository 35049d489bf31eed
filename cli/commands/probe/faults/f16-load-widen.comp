// Converting a 16-bit float from a buffer to 32 bits crashes. It needs a processor for which
// lavapipe has no shaderFloat16. The input holds the halves 1.0, 0.5, 3.0 and -2.0.
// Kind:     violation
// Input:    0x38003c00 0xc0004200
// Expected: 1.0 0.5 3.0 -2.0
// Observed: a crash (lavapipe 22.3.6, emulated AArch64; 22.3.6 and 26.2.3 without F16C)
// Cure:     f16-storage
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { float16_t a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };

void main()
{
    o[gl_LocalInvocationIndex] = float(a[gl_LocalInvocationIndex]);
}
