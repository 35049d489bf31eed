#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main()
{
    i[0] = ivec4(n.x + -2, n.z * n.x, n.y / 4, n.y >> 1);
    i[1] = ivec4(n.x << 2, n.x & 3, int(v.z), uint(w.z));
    i[2] = ivec4(v.x < w.x, v.y >= w.y, w.w == 0.0, n.y >= n.x);
    bool never = n.w > 5, always = n.x > 0;
    i[3] = ivec4(uint(n.x) < uint(n.y), any(greaterThan(v, vec4(4))), never || always, 0);
    f[0] = vec4(float(n.y), float(uint(n.z)), unpackHalf2x16(uint(n.z)));
    f[1].x = intBitsToFloat(n.z);
}
