#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

shared float staged[2];
vec3 colour;

void main()
{
    f[0] = rows[n.w + 1];
    f[1] = m[1];
    f[2].x = v.z;
    if (n.x > 0)
        f[2].y = 7.0;
    colour = vec3(0);
    colour = v.xyz;
    f[3].xyz = colour;
    staged[0] = v.x;
    staged[1] = v.y;
    f[4].x = staged[n.w];
    i[0].x = int(atomicAdd(counter, 5));
    atomicMax(maximum, 9);
    atomicMax(maximum, 4);
}
