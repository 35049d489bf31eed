#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint seed, o[32]; };
shared uint t[40];

uint swap(uint id, uint x)
{
    if (id >= 16)
        return 7;
    t[id] = x;
    return t[15 - id];
}

void main()
{
    uint id = gl_LocalInvocationIndex, x = swap(id, seed);
    if (id < 24)
        x += swap(id, x);
    if (id >= 20)
        return;
    t[id] = x;
    o[id] = t[19 - id];
}
