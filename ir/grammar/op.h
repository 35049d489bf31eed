/* Ids, and one number space for core and GLSL.std.450 instructions. */
#ifndef IR_GRAMMAR_OP_H
#define IR_GRAMMAR_OP_H

#include "ir/grammar/spirv.h"

#include <stdint.h>

/* A SPIR-V id. 0 is no id. */
typedef uint32_t ir_id;

/* The id bound that every Vulkan driver must take. */
#define IR_BOUND_LIMIT UINT32_C(4194303)

typedef uint16_t ir_op;

enum {
    IR_GLSL_BASE = 0x1F00, /* core opcodes lie below */
    IR_UNKNOWN = 0x1F80,   /* an opcode that the grammar lacks */
    IR_MARKER,             /* the start of a section; it has no words */
    IR_OP_LIMIT,
};

#define IR_OP(name) ((ir_op)SpvOp##name)
#define IR_GLSL(name) ((ir_op)(IR_GLSL_BASE + GLSLstd450##name))

/* "OpFNegate" or "GLSL.std.450.FAbs". */
const char *ir_op_name(ir_op op);

/* The op of this name or alias, in any letter case; IR_UNKNOWN for one that the grammar lacks. */
ir_op ir_op_named(const char *name);

/* The capability of this name ("Float16"), in any letter case, or -1. */
int32_t ir_capability_named(const char *name);

/* The reverse; NULL for a number that the grammar lacks. */
const char *ir_capability_name(uint32_t capability);

/* Execution models as bits. Those that exist for NV and EXT share one. */
enum ir_stage {
    IR_STAGE_VERTEX = 1 << 0,
    IR_STAGE_TESSELLATION_CONTROL = 1 << 1,
    IR_STAGE_TESSELLATION_EVALUATION = 1 << 2,
    IR_STAGE_GEOMETRY = 1 << 3,
    IR_STAGE_FRAGMENT = 1 << 4,
    IR_STAGE_COMPUTE = 1 << 5,
    IR_STAGE_TASK = 1 << 6,
    IR_STAGE_MESH = 1 << 7,
    IR_STAGE_RAY_GENERATION = 1 << 8,
    IR_STAGE_ANY_HIT = 1 << 9,
    IR_STAGE_CLOSEST_HIT = 1 << 10,
    IR_STAGE_MISS = 1 << 11,
    IR_STAGE_INTERSECTION = 1 << 12,
    IR_STAGE_CALLABLE = 1 << 13,
    IR_STAGE_OTHER = 1 << 14,
};

enum {
    IR_STAGES_BEFORE_RASTERIZATION = IR_STAGE_VERTEX | IR_STAGE_TESSELLATION_CONTROL |
                                     IR_STAGE_TESSELLATION_EVALUATION | IR_STAGE_GEOMETRY |
                                     IR_STAGE_MESH,
};

enum ir_stage ir_stage_of_model(uint32_t execution_model);

enum { IR_STAGE_COUNT = 15 };

/* As rules and dumps spell them, in the order of their bits. */
extern const char *const ir_stage_names[IR_STAGE_COUNT];

const char *ir_stage_name(enum ir_stage stage);

#endif
