/* The blocks that lie between one block and others. */
#ifndef IR_ANALYSIS_REGION_H
#define IR_ANALYSIS_REGION_H

#include "base/vector.h"
#include "ir/edit.h"

/* A snapshot: later edits do not show in it. */
struct ir_region {
    VECTOR(const struct ir_inst *) blocks; /* their labels, the first block first */
    struct map members;
};

/* `first`, and the blocks that it leads to without entering one of `ends`. A construct's merge
 * block and continue target count as successors of its header, even where no branch names them. */
struct ir_region ir_region(struct ir_module *module, ir_id first, struct ir_list ends);

/* The continue construct of the loop that this OpLoopMerge declares. */
struct ir_region ir_continue_construct(struct ir_module *module, const struct ir_inst *merge);

static inline bool ir_region_holds(const struct ir_region *region, ir_id block)
{
    return map_get(&region->members, block).number;
}

#endif
