/* Which store a load reads: what SSA form would show, for code that keeps its values in variables.
 * It is a snapshot of one function. */
#ifndef IR_ANALYSIS_STORES_H
#define IR_ANALYSIS_STORES_H

#include "ir/analysis/dominance.h"
#include "ir/builder/builder.h"

/* A load, or something that may change a variable. */
struct ir_memory_access {
    const struct ir_inst *inst; /* a label where paths with different writes meet */
    const struct ir_inst *root; /* a variable or a parameter */
    struct ir_list path;        /* the indices from the root, as numbers */
    ir_id stored;               /* 0 unless it is a store, and the path is known */

    /* The last write to the root on every path here. NULL if the function has made none. */
    const struct ir_memory_access *previous;

    /* At a label with two predecessors: the same for the end of each. */
    const struct ir_memory_access *incoming[2];

    uint32_t number; /* from 1 on, and greater than that of any access that dominates it */
};

struct ir_stores {
    struct map loads, arguments;
};

/* The functions that may write a Private variable, also through calls, as a map's keys. */
struct map ir_find_private_writers(struct ir_builder *b, const struct ir_cfg *cfg);

struct ir_stores ir_stores_of(struct ir_builder *b, const struct ir_dominance *dominance,
                              const struct map *private_writers);

/* NULL unless the indices are constants, and the memory is either read-only or the invocation's
 * own. */
static inline const struct ir_memory_access *ir_access_of_load(const struct ir_stores *stores,
                                                               ir_id load)
{
    return map_get(&stores->loads, load).pointer;
}

/* The write that a call may make to a variable or parameter that it is given, or NULL. */
static inline const struct ir_memory_access *ir_access_of_argument(const struct ir_stores *stores,
                                                                   ir_id call, ir_id root)
{
    return map_get(&stores->arguments, (uint64_t)call << 32 | root).pointer;
}

/* Whether one path begins with the other. */
bool ir_paths_overlap(struct ir_list x, struct ir_list y);

extern const struct ir_memory_access ir_unknown_write;

/* `write`, or the first before it that is not a store to another part than `path`. If that is too
 * far back, it is ir_unknown_write. */
const struct ir_memory_access *ir_write_to(const struct ir_memory_access *write,
                                           struct ir_list path);

#endif
