/* Where a control barrier can stand: in uniform flow, and in a divergent `if` that can be split.
 *
 *     if (c) { A; barrier; B; }   becomes   if (c) { A; }  barrier;  if (c) { B; }
 */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_SITES_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_SITES_H

#include "ir/analysis/cfg.h"
#include "ir/analysis/uniformity.h"

/* A barrier splits each selection around it. */
enum { SPLIT_DEPTH_LIMIT = 8 };

struct site {
    /* The nearest block, this one or one that dominates it, that is in uniform flow; and the
     * nearest in which a barrier can stand at all. NULL if there is none in the function. */
    const struct ir_block *uniform, *nearest;

    struct selection *selection; /* the innermost to split, or NULL */
    unsigned arm;
};

struct sites {
    struct site *of_blocks;
    VECTOR(struct selection *) outermost;
};

struct sites sites_find(struct ir_builder *b, const struct ir_cfg *cfg,
                        const struct ir_uniformity *uniformity);

/* Splits the selections around a new barrier, or another instruction, in `block`. They must be
 * lifted from the last to the first, and sites_finish() must follow. */
void sites_lift(struct ir_builder *b, struct sites *sites, const struct ir_block *block,
                const struct ir_inst *barrier);

void sites_finish(struct ir_builder *b, const struct sites *sites);

#endif
