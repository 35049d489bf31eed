// Atomics on floats and on 64 bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "compute.glsl"

layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { float a[8]; int64_t b[8]; };
layout(binding = 1) buffer Out { float least, greatest, own[8]; int64_t sum, bound; };

void main()
{
    uint i = INVOCATION;

    atomicMin(least, a[i]), atomicMax(greatest, a[i]), put(atomicAdd(own[i], a[i]));
    atomicAdd(sum, b[i]), atomicMin(bound, b[i]);
}
