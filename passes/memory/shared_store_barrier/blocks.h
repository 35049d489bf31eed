/* What the changes to the flow have in common. */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_BLOCKS_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_BLOCKS_H

#include "ir/analysis/cfg.h"
#include "ir/builder/builder.h"

/* By block: the terminator that ends the code which follows it at the same depth of nesting. */
const struct ir_inst **blocks_find_ends(struct job *job, const struct ir_cfg *cfg);

static inline bool blocks_branch_to(const struct ir_inst *terminator, const struct ir_block *block)
{
    return terminator->op == IR_OP(Branch) && terminator->arguments[0] == block->label->result;
}

/* Turns a block's phis into loads of new variables, so that its predecessors may change. */
void blocks_demote_phis(struct ir_builder *b, const struct ir_inst *label);

/* In the functions that are the map's keys, puts each block after those that dominate it: SPIR-V
 * 2.4, "Logical Layout of a Module". */
void blocks_sort(struct ir_module *module, const struct map *functions);

#endif
