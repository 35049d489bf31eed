#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 2) uniform sampler2D plane;
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4) uniform samplerCube cube;
layout(binding = 5) uniform sampler2DShadow shadow;
layout(binding = 6, rgba32f) uniform writeonly image2D written;

void main()
{
    f[0] = textureLodOffset(plane, v.xx, 0.0, ivec2(1, 0));
    f[1] = textureLod(layers, vec3(v.xx, 1), 0.0);
    f[2] = textureLod(cube, v.wxx, 0.0);
    f[3].x = textureLod(shadow, v.xxx, 0.0);
    f[4] = texelFetch(plane, n.xw, 0);
    f[5] = textureGather(plane, vec2(0.5));
    imageStore(written, ivec2(0), v);
}
