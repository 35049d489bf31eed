#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint seed, o[32]; };
shared uint t[40];

void main()
{
    uint id = gl_LocalInvocationID.x;
    t[id] = seed + id;
    for (uint s = 1; s < 32; s *= 2)
        if (id >= s)
            t[id] += t[id - s];
    if (id < 16) {
        for (uint s = 8; s > 0; s >>= 1) {
            if (id >= s)
                continue;
            t[id] += t[id + s];
        }
    }
    o[id] = t[0];
}
