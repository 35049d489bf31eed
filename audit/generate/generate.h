/* Random shaders that are valid, that end, and whose results the specifications define.
 *
 * A program follows from its seed and the target alone, on every system. It is defined for one or
 * two workgroups, one triangle or 2×2 pixels, and for floats of up to 2^24 as inputs, or 2^11 in
 * half precision.
 *
 * Each keeps to a few types and instructions, so that the patterns that optimisers look for come up
 * often. Subgroup operations, barriers and derivatives stand only in uniform control flow. */
#ifndef AUDIT_GENERATE_GENERATE_H
#define AUDIT_GENERATE_GENERATE_H

#include "ir/builder/target.h"
#include "ir/builder/types.h"

/* What a program may use. */
struct generate_target {
    struct ir_target target;
    uint32_t scalars, stored_scalars; /* 1 << enum ir_scalar: in arithmetic, and in buffers */
    uint32_t storing_stages;          /* enum ir_stage: those that may store to buffers */
};

#define SCALAR(name) (1u << IR_##name)

enum {
    SCALARS_8 = SCALAR(U8) | SCALAR(I8),
    SCALARS_16 = SCALAR(U16) | SCALAR(I16) | SCALAR(F16),
    SCALARS_32 = SCALAR(U32) | SCALAR(I32) | SCALAR(F32),
    SCALARS_64 = SCALAR(U64) | SCALAR(I64) | SCALAR(F64),
    SCALARS_FLOAT = SCALAR(F16) | SCALAR(F32) | SCALAR(F64),
    SCALARS_NUMBER = SCALARS_8 | SCALARS_16 | SCALARS_32 | SCALARS_64,
    SCALARS_INTEGER = SCALARS_NUMBER & ~SCALARS_FLOAT,
    SCALARS_ALL = SCALARS_NUMBER | SCALAR(BOOL),
};

/* The capability for arithmetic on a scalar; for 32 bits that is Shader. */
SpvCapability generate_capability_of(enum ir_scalar scalar);

/* A vertex, fragment or compute shader with the entry point "main". */
struct ir_module *generate_program(struct job *job, const struct generate_target *target,
                                   uint64_t seed);

/* Puts random arithmetic between some values of a valid module and their uses. The module stays
 * valid, but only the reference can tell on which inputs it is defined. */
void generate_variation(struct ir_module *module, uint64_t seed);

#endif
