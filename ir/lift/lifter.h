/* The state of one lift. */
#ifndef IR_LIFT_LIFTER_H
#define IR_LIFT_LIFTER_H

#include "ir/by_op.h"

/* How far ahead of the lifter the words are fetched into the cache. */
enum { LIFT_PREFETCH_BYTES = 2048 };

struct lifter {
    struct ir_module *module;
    const uint32_t *end;  /* of the words */
    struct ir_inst *last; /* in the list */
    struct ir_inst *node; /* the next free one */
    uint32_t *step;       /* and its entry in the index by op */
    struct ir_inst model; /* has the section and the parent that the next instruction gets */
    uint32_t dense_bound; /* the ids below it are valid, and lie in the definitions' array */
    ir_id function;
    bool in_graph;
};

/* Puts the instruction with this entry at the end of a chain. */
static inline void lift_into_chain(uint32_t **last, uint32_t *step)
{
    **last = (uint32_t)((char *)step - (char *)*last);
    *last = step;
}

/* Lifts the ordinary instructions from `words` on, and returns the words after them. The list's
 * last instruction must be the node above the free one. It leaves that link open, and `held` unset.
 */
const uint32_t *lift_run(struct lifter *lifter, const uint32_t *words);

#endif
