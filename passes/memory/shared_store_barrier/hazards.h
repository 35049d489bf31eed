/* The places that need a barrier, so that no path leads from an access to one that conflicts with
 * it without passing one. */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_HAZARDS_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_HAZARDS_H

#include "passes/memory/shared_store_barrier/accesses.h"
#include "passes/memory/shared_store_barrier/sites.h"

struct barrier {
    const struct ir_block *block;
    const struct ir_inst *before;
    bool is_control; /* else it is a memory barrier */
};

struct barriers {
    VECTOR(struct barrier) list; /* in the order of the graph's blocks */
    bool leaves_hazards;         /* where no control barrier can stand */
    bool *has_hazard; /* by block: it or a callee holds the second access of such a pair */
    bool has_divergent_barrier; /* one of the shader's own is not in provably uniform flow */
};

struct barriers hazards_resolve(struct ir_builder *b, const struct ir_cfg *cfg,
                                const struct accesses *accesses, const struct sites *sites);

#endif
