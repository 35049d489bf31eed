// Shuffles, quads and clusters.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_clustered : require
#include "compute.glsl"

layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint a[]; };

#define ROTATE spirv_instruction(extensions = ["SPV_KHR_subgroup_rotate"], capabilities = [6026], id = 4431)
ROTATE uint rotate(int scope, uint x, uint delta);
ROTATE uint rotate_in_cluster(int scope, uint x, uint delta, uint size);

void main()
{
    uint x = a[INVOCATION], id = gl_SubgroupInvocationID;
    uint up = subgroupShuffleUp(x, 1), down = subgroupShuffleDown(x, 2);

    put(subgroupShuffle(x, x & 3)), put(subgroupShuffleXor(x, 3));
    put(id >= 1 ? up : 0), put(id + 2 < min(gl_SubgroupSize, 16) ? down : 0);
    put(subgroupQuadBroadcast(x, 2)), put(subgroupQuadSwapHorizontal(x));
    put(subgroupQuadSwapVertical(x)), put(subgroupQuadSwapDiagonal(x));
    put(subgroupClusteredAdd(x, 4)), put(rotate(3, x, 1)), put(rotate_in_cluster(3, x, 3, 4));
}
