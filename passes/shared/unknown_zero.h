/* A zero that a compiler cannot know, and values that are hidden from it by way of that zero. */
#ifndef PASSES_SHARED_UNKNOWN_ZERO_H
#define PASSES_SHARED_UNKNOWN_ZERO_H

#include "passes/pass.h"

/* The stages that have a built-in to make one from. */
#define UNKNOWN_ZERO_STAGES ((uint32_t)IR_STAGE_OTHER - 1)

/* A private u32 that is 0. Any function may load it, whichever stages share that function. */
ir_id unknown_zero_declare(struct ir_builder *b);

/* Makes the entry points of these stages compute the variable, above all their other code. Where
 * one function is the entry point of several stages, it refuses, and the zero is a plain one. */
void unknown_zero_define(struct pass_context *pass, ir_id variable, uint32_t stages);

/* The same bits as `value`, which is a scalar or a vector. `zero` has been loaded from the
 * variable. It needs no capability but that of the value's own type. */
ir_id unknown_zero_hide(struct ir_builder *b, ir_id zero, ir_id value);

#endif
