/* Overwriting a stage's outputs with constants. */
#ifndef PASSES_DIAGNOSTIC_FILL_H
#define PASSES_DIAGNOSTIC_FILL_H

#include "passes/shared/built_ins.h"

struct fill {
    float numbers[IR_COMPONENT_LIMIT]; /* for the components of each location */
    bool only_floats;
};

/* Stores to each output of the entry point that is neither a built-in nor the second source of
 * dual-source blending. Says whether it stored anything. */
bool fill_user_outputs(struct pass_context *pass, const struct ir_entry *entry,
                       const struct fill *fill);

/* The same for a built-in output, if the entry point has it. */
void fill_built_in(struct pass_context *pass, const struct ir_entry *entry, SpvBuiltIn built_in,
                   const struct fill *fill);

/* Whether the entry point's function has a body that no other stage runs. If not, it refuses. */
bool entry_has_own_function(struct pass_context *pass, const struct ir_entry *entry);

#endif
