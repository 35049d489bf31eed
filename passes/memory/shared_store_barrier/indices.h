/* Which elements the invocations of a workgroup index, as far as that is linear in their ids. */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_INDICES_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_INDICES_H

#include "ir/analysis/cfg.h"
#include "ir/analysis/uniformity.h"

enum { AXIS_COUNT = 3, LEVEL_LIMIT = 4 };

/* constant + dot(axes, LocalInvocationId) + factor * symbol, if it is known. The symbol stands for
 * some value that is the same for the whole workgroup. */
struct linear {
    bool is_known;
    bool is_invariant; /* the symbol keeps its value through loops and calls */
    int64_t constant, axes[AXIS_COUNT], factor;
    uint64_t symbol;
};

/* The invocations that may run a block. */
struct guard {
    int64_t least[AXIS_COUNT], most[AXIS_COUNT];
    struct linear limit; /* is at most 0 for them */
};

struct indices {
    struct ir_table values; /* their components */
    struct guard *guards;   /* by block */
};

struct indices indices_find(struct ir_builder *b, const struct ir_cfg *cfg,
                            const struct ir_uniformity *uniformity);

/* The outermost indices into a variable. */
struct address {
    const struct guard *guard;
    uint32_t count;
    const struct linear *levels[LEVEL_LIMIT];
};

/* Adds each component of an integer as a level, while there is room. */
void address_extend(struct address *address, const struct ir_builder *b,
                    const struct indices *indices, ir_id index);

/* Whether two different invocations may reach the same element. `is_carried` says that a back edge
 * or a call lies between the two accesses. */
bool addresses_may_meet(const struct address *x, const struct address *y, bool is_carried);

#endif
