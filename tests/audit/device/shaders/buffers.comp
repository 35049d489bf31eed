#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require

layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint value; };

layout(constant_id = 7) const uint specialized = 0;
layout(push_constant) uniform Pushed { Node first; uint pushed; };
layout(binding = 0) buffer Out { uint results[]; };
layout(binding = 1, scalar) uniform In { uint8_t small; uint16_t medium; } uniforms[3];
layout(binding = 2) uniform usamplerBuffer fetched;
layout(binding = 3, r32ui) uniform uimageBuffer stored;

void main()
{
    if (gl_WorkGroupID.y == 0)
        return;
    results[0] = specialized + pushed;
    results[1] = uint(uniforms[1].small) + uint(uniforms[2].medium);
    results[2] = texelFetch(fetched, 1).y;
    results[3] = results.length();
    first.next.value += first.value;
    imageAtomicAdd(stored, 1, 5);
}
