/* The control-flow graphs of a module's functions. A snapshot: later edits do not show in it. */
#ifndef IR_ANALYSIS_CFG_H
#define IR_ANALYSIS_CFG_H

#include "base/vector.h"
#include "ir/module.h"

typedef VECTOR(struct ir_block *) ir_block_list;

struct ir_block {
    const struct ir_inst *label, *terminator;
    uint32_t index; /* counts through the blocks of all functions, in their order */
    ir_block_list successors, predecessors; /* the latter in the blocks' order */

    struct ir_block *merge, *continue_target; /* of a header; else NULL */
    struct ir_block *header; /* that names this block as one of those two; else NULL */
};

struct ir_body {
    const struct ir_inst *function;

    /* In structured order: only a back edge leads to an earlier block, and a construct is the
     * blocks from its header up to its merge block. Those that nothing leads to are left out, but
     * for the ones that a header names. */
    ir_block_list blocks;
};

struct ir_cfg {
    VECTOR(struct ir_body) bodies; /* each after those that it calls */
    uint32_t block_count;
    struct ir_table blocks;
};

struct ir_cfg ir_cfg(struct ir_module *module);

/* NULL for an id that is not the label of one of the graph's blocks. */
static inline const struct ir_block *ir_block_of(const struct ir_cfg *cfg, ir_id label)
{
    return ir_table_get(&cfg->blocks, label);
}

static inline bool ir_is_back_edge(const struct ir_block *from, const struct ir_block *to)
{
    return to->index <= from->index;
}

/* A block that dominates this one in structured flow: its header, or else its first predecessor.
 * NULL for a function's first block. */
static inline const struct ir_block *ir_block_parent(const struct ir_block *block)
{
    if (block->header)
        return block->header;
    return block->predecessors.count && !ir_is_back_edge(block->predecessors.items[0], block)
               ? block->predecessors.items[0]
               : NULL;
}

/* A block's instructions after its label, with its terminator. */
#define IR_FOR_EACH_IN_BLOCK(name, block)                                                          \
    IR_FOR_EACH(name, (block)->label, ir_next((block)->terminator))

#endif
