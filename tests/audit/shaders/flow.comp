// Branches, loops, calls and specialization constants.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(constant_id = 0) const int turns = 3;
layout(constant_id = 1) const bool doubles = true;
layout(constant_id = 2) const float scale = 1.5;
layout(local_size_x = 2, local_size_x_id = 3) in;
layout(binding = 0) readonly buffer In { int a[]; };

const int count = doubles ? turns * 2 + 1 : -turns;
const ivec2 pair = ivec2(turns, count >> 1);

int pick(int x, inout int calls)
{
    switch (calls++, x & 3) {
    case 0:
        x += 5;
    case 1:
        return x * 3;
    default:
        if (x > 4)
            return 1;
        else
            return 2;
    }
}

void main()
{
    int x = a[INVOCATION], calls = 0, seen[count];

    for (int i = 0; i < count; i++)
        seen[i] = i;
    for (int i = 0; i < count; i++) {
        if (i == x || pick(x + i, calls) == 1)
            continue;
        if (i > x + 2)
            break;
        seen[i] += x;
    }
    put(seen[x & 3]), put(calls), put(pair.yx * int(gl_WorkGroupSize.x)), put(scale * x);
}
