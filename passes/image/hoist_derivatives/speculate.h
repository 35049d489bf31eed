/* Computing a value again at an earlier place, where invocations pass that never needed it. Only
 * what has no effect and cannot fault is repeated. */
#ifndef PASSES_IMAGE_HOIST_DERIVATIVES_SPECULATE_H
#define PASSES_IMAGE_HOIST_DERIVATIVES_SPECULATE_H

#include "ir/analysis/stores.h"

/* What a module's sites share. */
struct speculation {
    struct map bodies; /* by function: those that will not be edited again */
    struct map callees, private_writers, paths;
    size_t steps_left; /* calls can multiply the work at each level */
    unsigned depth;
};

struct site {
    struct speculation *shared;
    struct ir_builder builder; /* placed at the site */
    const struct ir_dominance *dominance;
    const struct ir_stores *stores;

    /* The instruction below the site, or NULL for the start of the function. Code there uses only
     * parameters and globals, so that the callers can take it over. */
    const struct ir_inst *anchor;

    /* While the result of a call is computed, the site stands for the start of the callee. */
    struct site *caller;
    const struct ir_inst *call;
    struct map arguments; /* by parameter */

    struct map values;
};

/* The value, or an equal one that is defined at the site, which must dominate the value's use. It
 * is 0 if there is none, and the attempt may then leave instructions that nothing uses. */
ir_id speculate(struct site *site, ir_id value);

#endif
