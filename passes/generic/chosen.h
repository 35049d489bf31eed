/* The instructions that a pass's value lists. */
#ifndef PASSES_GENERIC_CHOSEN_H
#define PASSES_GENERIC_CHOSEN_H

#include "ir/analysis/calls.h"
#include "passes/pass.h"

struct pass_chosen {
    ir_inst_list instructions; /* of this run, by id or by name; each once, in the module's order */
    bool *is_named;            /* by op */
};

/* Refuses those that the pass does not take. */
struct pass_chosen pass_chosen(struct pass_context *pass, bool (*takes)(ir_op op));

#endif
