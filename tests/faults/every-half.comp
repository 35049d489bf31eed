// The negation and the magnitude of each of the 65,536 f16 values, as the halves of one word: first
// of the scalar, and then of a vector's second component.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 64) in;
layout(binding = 1) writeonly buffer Out { uint o[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    f16vec2 pair = unpackFloat2x16(i * 0x10001u);
    o[2 * i] = packFloat2x16(f16vec2(-pair.x, abs(pair.x)));
    o[2 * i + 1] = packFloat2x16(f16vec2((-pair).y, abs(pair).y));
}
