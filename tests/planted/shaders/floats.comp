#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main()
{
    f[0] = vec4(log2(v.x), exp2(v.w), inversesqrt(v.w), sqrt(w.w));
    f[1] = vec4(sin(v.y), max(v.x, v.y), max(v.y, 0.0), clamp(v.w, 0.0, 1.0));
    f[2] = vec4(smoothstep(0.0, 1.0, v.x), mix(v.y, v.z, v.x), floor(v.y), fract(v.y));
    f[3] = vec4(v.x + -v.y, v.x * v.y + 2.0, 1.0 - v.x, v.x / v.y);
    f[4] = min(v, w);
    f[5] = v * vec4(1, 2, 3, 4);
    f[6] = m * v;
    f[7] = (m * k)[0];
    f[8].x = dot(v, v);
}
