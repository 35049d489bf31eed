// Sampling with a level that the quad decides.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(location = 0) in vec4 p;
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DShadow depths;
layout(binding = 2) uniform texture2DArray planes;
layout(binding = 3) uniform sampler state;

void main()
{
    put(texture(plane, p.xy)), put(texture(plane, p.xy, p.z));
    put(textureOffset(plane, p.xy, ivec2(-2, 1))), put(textureProj(plane, p));
    put(texture(depths, p.xyz)), put(textureProj(depths, p));
    put(texture(sampler2DArray(planes, state), p.xyz * vec3(1, 1, 3)));
    put(textureQueryLod(plane, gl_FragCoord.xy / 4).x), put(textureSize(plane, 0));
}
