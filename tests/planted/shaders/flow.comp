#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

float difference(float x, float y)
{
    return x - y;
}

void main()
{
    switch (n.x) {
    case 3:
        i[0].x = 1;
        break;
    default:
        i[0].x = 2;
    }
    if (v.x > v.w)
        i[0].y = 1;
    else
        i[0].y = 2;
    for (int turn = 0; turn < n.x; turn++)
        i[0].z++;
    i[0].w = n.x > 0 && n.y < 0 ? 1 : 2;
    f[0] = mix(v, w, lessThan(v, w));
    f[1].x = difference(v.x, v.y);
}
