// Atomics whose results do not depend on their order, and barriers.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#include "compute.glsl"

layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) coherent buffer Out { int sums[6]; uint bounds[2]; int own[16], passed[16]; };
layout(binding = 2, r32i) uniform iimage2D counters;

OP(232) int increment(spirv_by_reference int place, int scope, int semantics);
OP(233) int decrement(spirv_by_reference int place, int scope, int semantics);
OP(235) int subtract(spirv_by_reference int place, int scope, int semantics, int value);

shared int neighbours[8], total;

void main()
{
    uint i = INVOCATION, local = gl_LocalInvocationIndex;
    int x = a[i];

    atomicAdd(sums[0], x), subtract(sums[0], gl_ScopeDevice, 0, x * x);
    atomicMin(sums[1], x), atomicMax(sums[2], x), atomicMin(bounds[0], x), atomicMax(bounds[1], x);
    atomicAnd(sums[3], x), atomicOr(sums[4], x), atomicXor(sums[5], x);
    imageAtomicAdd(counters, ivec2(local & 1, 2), x);

    put(atomicExchange(own[i], x)), put(atomicCompSwap(own[i], 1, 7));
    put(increment(own[i], gl_ScopeDevice, 0)), put(decrement(own[i], gl_ScopeDevice, 0));
    put(atomicLoad(own[i], gl_ScopeDevice, 0, 0));

    neighbours[local] = passed[i] = x;
    if (local == 0)
        atomicStore(total, 0, gl_ScopeWorkgroup, 0, 0);
    memoryBarrierBuffer();
    barrier();
    atomicAdd(total, neighbours[7 - local]);
    barrier();
    put(total), put(passed[i ^ 1]);
}
