/* What the SPIR-V grammar says about each op. */
#ifndef IR_GRAMMAR_GRAMMAR_H
#define IR_GRAMMAR_GRAMMAR_H

#include "ir/grammar/op.h"

#include <stdbool.h>

/* A module's logical layout, in order. */
enum ir_section {
    IR_CAPABILITIES,
    IR_EXTENSIONS,
    IR_IMPORTS,
    IR_MEMORY_MODEL,
    IR_ENTRY_POINTS,
    IR_EXECUTION_MODES,
    IR_SOURCES,
    IR_NAMES,
    IR_PROCESSED,
    IR_ANNOTATIONS,
    IR_GLOBALS,
    IR_FUNCTIONS,
    IR_GRAPHS, /* SPV_ARM_graph. They are carried through, and no pass edits them. */
    IR_SECTION_COUNT,
};

enum ir_form {
    IR_FORM_UNKNOWN,
    IR_FORM_STATEMENT,   /* no result */
    IR_FORM_TERMINATOR,  /* no result, and it ends a block */
    IR_FORM_DECLARATION, /* a result without a type */
    IR_FORM_VALUE,       /* a result and its type */
};

struct ir_shape {
    uint8_t form;            /* enum ir_form */
    uint8_t section;         /* the first section in which it may stand */
    uint8_t prefix;          /* words before the arguments; 0 for an unknown op */
    uint8_t least_arguments; /* in words */
};

extern const struct ir_shape ir_shapes[IR_OP_LIMIT];

/* The kinds of the op's arguments, in the letters that operands.c explains. */
const char *ir_op_pattern(ir_op op);

static inline ir_op ir_op_of_opcode(uint32_t opcode)
{
    return opcode < IR_GLSL_BASE && ir_shapes[opcode].form ? (ir_op)opcode : IR_UNKNOWN;
}

static inline ir_op ir_op_of_glsl(uint32_t number)
{
    return number < IR_UNKNOWN - IR_GLSL_BASE && ir_shapes[IR_GLSL_BASE + number].form
               ? (ir_op)(IR_GLSL_BASE + number)
               : IR_OP(ExtInst);
}

static inline bool ir_op_is_glsl(ir_op op)
{
    return op >= IR_GLSL_BASE && op < IR_UNKNOWN;
}

#endif
