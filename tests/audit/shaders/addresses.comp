// Buffer addresses: stored, followed, compared and computed.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "compute.glsl"

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; layout(row_major) mat2 m; };
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(push_constant) uniform Constants { Node first; Word words; uint64_t plain; uvec2 halves; uint index; };

void main()
{
    put(first.m * vec2(1, 2)), put(words[index & 7].value), put(Word(plain + 8).value), put(Word(halves).value);
    if (uint64_t(first.next) != 0)
        first.next.m = first.m;
    atomicAdd(words[9].value, index);
}
