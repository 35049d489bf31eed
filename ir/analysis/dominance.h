/* A function's dominator tree: SPIR-V 2.2.5, "Control Flow". It holds the blocks that branches
 * reach, and is a snapshot: later edits do not show in it. */
#ifndef IR_ANALYSIS_DOMINANCE_H
#define IR_ANALYSIS_DOMINANCE_H

#include "ir/analysis/cfg.h"

typedef VECTOR(struct ir_dominator *) ir_dominator_list;

struct ir_dominator {
    const struct ir_block *block;
    struct ir_dominator *parent; /* NULL for the first block */
    ir_dominator_list frontier;  /* where its paths meet those that avoid it */
    uint32_t index, size;        /* it dominates `size` of the tree's nodes, from `index` on */
};

struct ir_dominance {
    ir_dominator_list nodes; /* in preorder */
    struct map by_label, positions;
};

struct ir_dominance ir_dominance_of(struct job *job, const struct ir_body *body);

/* NULL for an id that is not the label of one of the tree's blocks. */
const struct ir_dominator *ir_dominator_at(const struct ir_dominance *dominance, ir_id label);

static inline bool ir_dominates(const struct ir_dominator *x, const struct ir_dominator *y)
{
    return y->index >= x->index && y->index < x->index + x->size;
}

/* For instructions in blocks, and labels: whether every path to `y` passes `x` first. */
bool ir_strictly_dominates(const struct ir_dominance *dominance, const struct ir_inst *x,
                           const struct ir_inst *y);

#endif
