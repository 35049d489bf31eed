// Derivatives, interpolation and the built-ins of a fragment.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(location = 0) in vec2 p;
layout(location = 0, component = 2) in float beside;
layout(location = 1) flat in ivec2 n;
layout(location = 2) noperspective in vec2 straight;
layout(location = 3) centroid in float central;
layout(location = 4) flat in float constant;
layout(binding = 0) uniform Offset { vec2 offset; };

void main()
{
    float z = p.x * p.y + gl_FragCoord.x * gl_FragCoord.y;

    put(vec3(dFdx(z), dFdy(z), fwidth(z))), put(vec3(dFdxFine(z), dFdyFine(z), fwidthFine(z)));
    put(vec3(dFdxCoarse(z), dFdyCoarse(z), fwidthCoarse(z)));
    put(interpolateAtCentroid(p)), put(interpolateAtSample(p, 0));
    put(interpolateAtOffset(p, clamp(offset, -0.5, 0.4)));
    put(beside), put(n), put(straight), put(central), put(constant);
    put(gl_FragCoord), put(gl_FrontFacing), put(gl_HelperInvocation), put(gl_SampleMaskIn[0]);
    put(dFdyFine(float(gl_HelperInvocation)));
}
