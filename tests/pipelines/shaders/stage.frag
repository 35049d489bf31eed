#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

VARYINGS(in, shade, first, rest, pair);
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;
layout(binding = 0) readonly buffer Numbers { uint zero; float seven; } numbers[1];

void main()
{
    // All of a quad takes this branch, which no analysis can know.
    float slope = 0;
    if (gl_FragCoord.y < 1000)
        slope = dFdy(gl_FragCoord.y);
    if (gl_FragCoord.x > 1)
        discard;
    vec3 digits = interpolateAtCentroid(rest);
    color = vec4(shade.color.r * slope, first * numbers[numbers[0].zero].seven,
                 dot(digits, vec3(100, 10, 1)), pair.x * pair.y);
    gl_FragDepth = 0.25;
    gl_SampleMask[0] = -1;
}
