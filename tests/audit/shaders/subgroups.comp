// Votes, ballots, reductions and scans.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "compute.glsl"

layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { int a[32]; float b[32]; };

void main()
{
    int x = a[INVOCATION];
    uint u = x;
    float f = b[INVOCATION];
    bool p = (x & 1) == 1;
    uvec4 votes = subgroupBallot(p || subgroupElect());

    put(uvec3(gl_SubgroupSize, gl_SubgroupID, gl_SubgroupInvocationID));
    put(uvec3(gl_SubgroupEqMask.x, gl_SubgroupLeMask.x, gl_SubgroupLtMask.x));
    put(subgroupAll(p)), put(subgroupAny(p)), put(subgroupAllEqual(x));
    put(subgroupBroadcast(x, 3)), put(subgroupBroadcastFirst(x)), put(votes);
    put(subgroupInverseBallot(votes)), put(subgroupBallotBitExtract(votes, u & 3));
    put(subgroupBallotBitCount(votes)), put(subgroupBallotInclusiveBitCount(votes));
    put(subgroupBallotExclusiveBitCount(votes));
    put(subgroupBallotFindLSB(votes)), put(subgroupBallotFindMSB(votes));

    put(subgroupAdd(x)), put(subgroupInclusiveMul(x)), put(subgroupExclusiveMin(x));
    put(subgroupExclusiveMax(x)), put(subgroupExclusiveMin(u)), put(subgroupMax(u));
    put(subgroupExclusiveAnd(u)), put(subgroupOr(u)), put(subgroupInclusiveXor(u));
    put(subgroupAnd(p)), put(subgroupInclusiveOr(p)), put(subgroupXor(p));
    put(subgroupInclusiveAdd(f)), put(subgroupExclusiveMul(f));
    put(subgroupMin(f)), put(subgroupInclusiveMax(f));
    if (p)
        put(subgroupExclusiveAdd(x));
}
