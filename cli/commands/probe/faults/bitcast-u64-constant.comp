// OpBitcast of a constant 64-bit integer to four 16-bit integers loses the fourth.
// Kind:     violation
// Input:    none
// Expected: 1 2 3 4
// Observed: 1 2 3 0 (lavapipe 22.3.6)
// Cure:     split-wide-bitcast
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 1) writeonly buffer Out { uint o[]; };

void main()
{
    uint64_t w = 0x0004000300020001ul;
    u16vec4 v = unpack16(w);
    for (int i = 0; i < 4; i++) o[i] = uint(v[i]);
}
