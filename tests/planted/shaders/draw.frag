#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 2) uniform sampler2D plane;
layout(location = 0) flat in vec4 passed;
layout(location = 0) out vec4 colour;

void main()
{
    vec2 p = gl_FragCoord.xy;
    float slope = 3.0 * p.x + 7.0 * p.y;

    colour = passed + texture(plane, p / 4.0) + texture(plane, p / 4.0, 1.0) + abs(v.xxxy);
    colour += vec4(dFdxCoarse(slope), dFdyCoarse(slope), dFdx(slope), n.x != 0);
    if (p.x + p.y > 2.5)
        discard;
}
