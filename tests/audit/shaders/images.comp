// Storage images of each dimension, fetches and queries.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#include "compute.glsl"

layout(binding = 0) readonly buffer In { ivec3 at; };
layout(binding = 1, rgba32f) uniform image1DArray rows;
layout(binding = 2, rg32ui) uniform uimage3D volume;
layout(binding = 3, r32f) uniform imageCubeArray cubes;
layout(binding = 4, rgba32i) uniform iimageBuffer texels;
layout(binding = 5) uniform writeonly image2D unformatted;
layout(binding = 6) uniform texture2DArray planes;
layout(binding = 7) uniform texture2DMS samples;
layout(binding = 8) uniform utextureBuffer words;

void main()
{
    ivec3 p = at & 1;
    int level = textureQueryLevels(planes) - 1;

    imageStore(rows, p.xy + ivec2(2, 1), imageLoad(rows, p.yx));
    imageStore(volume, p + ivec3(4, 2, 0), imageLoad(volume, p).yxwz);
    imageStore(cubes, p + ivec3(0, 2, 9), imageLoad(cubes, p + 2).wwww);
    imageStore(texels, p.x + 3, imageLoad(texels, p.y));
    imageStore(unformatted, p.xy, texelFetch(planes, ivec3(p.x, 0, 2), level));
    put(texelFetchOffset(planes, p, 0, ivec2(3, 1))), put(texelFetch(samples, p.xy, 3));
    put(texelFetch(words, p.z)), put(imageSize(rows)), put(imageSize(volume));
    put(imageSize(cubes)), put(textureSize(planes, level)), put(textureSamples(samples));
}
