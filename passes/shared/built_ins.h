/* Built-in inputs and outputs, which are variables of their own or members of a block. */
#ifndef PASSES_SHARED_BUILT_INS_H
#define PASSES_SHARED_BUILT_INS_H

#include "ir/builder/builder.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "passes/pass.h"

/* Stands for the inputs and outputs that are no built-in. */
#define NOT_BUILT_IN SpvBuiltInMax

struct stage_io {
    ir_id variable;  /* 0 if there is none */
    uint32_t member; /* or IR_WHOLE */
};

/* Where a variable holds the built-in, if it does. Arrays of blocks are not searched. */
struct stage_io built_in_of_variable(struct ir_builder *b, ir_id variable, SpvBuiltIn built_in);

struct stage_io built_in_of_entry(struct ir_builder *b, const struct ir_entry *entry,
                                  SpvStorageClass storage, SpvBuiltIn built_in);

/* The same, but an entry point that lacks the built-in gets a variable of this type for it. */
struct stage_io built_in_require(struct ir_builder *b, const struct ir_entry *entry,
                                 SpvStorageClass storage, SpvBuiltIn built_in, ir_id type);

/* The built-in that a pointer leads into, or NOT_BUILT_IN. */
SpvBuiltIn built_in_at(struct ir_builder *b, ir_id pointer);

/* The instructions that can read a stage's input, for a pass's triggers. */
#define INPUT_READS IR_OP(Load), IR_OP(CopyMemory)

/* A rewrite of one of those: if it reads this 32-bit integer input, it gets what `transform` makes
 * of the value. */
ir_id built_in_transform_read(struct pass_context *pass, const struct ir_inst *read,
                              SpvBuiltIn built_in,
                              ir_id (*transform)(struct pass_context *pass, ir_id value));

ir_id stage_io_pointer(struct ir_builder *b, struct stage_io io);

#endif
