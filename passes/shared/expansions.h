/* Expansions that more than one pass makes. */
#ifndef PASSES_SHARED_EXPANSIONS_H
#define PASSES_SHARED_EXPANSIONS_H

#include "passes/pass.h"

/* A rewrite of any Clamp as min(max(x, low), high) in its own family. */
ir_id pass_expand_clamp(struct pass_context *pass, const struct ir_inst *clamp);

/* The bits of a signed integer that differ from its sign. FindSMsb looks for the highest. */
ir_id pass_bits_unlike_sign(struct ir_builder *b, ir_id value);

/* A rewrite of Round or RoundEven as a choice between the floor and the ceiling. */
ir_id pass_expand_round(struct pass_context *pass, const struct ir_inst *round);

#endif
