// An invocation that is demoted inside a loop still writes to memory after the loop.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer In { int a[]; };
layout(location = 0) out vec4 colour;

void main()
{
    for (int i = 0; i < (a[0] & 3); i++)
        demote;
    a[1] = 7;
    colour = vec4(1.0);
}
