/* How a module's selections and loops lie within each other. */
#ifndef PASSES_FLOW_NESTING_H
#define PASSES_FLOW_NESTING_H

#include "ir/operands.h"

/* The blocks between a header and its merge block. The header itself counts as outside. */
struct construct {
    struct construct *outer;
    /* The innermost loop and the innermost switch. Each may be this construct, or NULL. */
    const struct construct *loop, *switch_construct;
    ir_id merge;
    uint32_t depth;
    /* A value from inside is used outside. A new edge to the merge block could bypass its
     * definition, which must dominate the use (SPIR-V 2.16.1, "Universal Validation Rules"). */
    bool leaks;
};

/* A snapshot: later edits do not show in it. */
struct nesting {
    struct map blocks;
};

struct nesting nesting_find(struct ir_module *module);

/* The innermost construct around a block; NULL at the top of a function. */
const struct construct *nesting_around(const struct nesting *nesting, ir_id block);

/* The innermost construct around both blocks, or NULL. */
const struct construct *nesting_around_both(const struct nesting *nesting, ir_id x, ir_id y);

/* The block in which an operand is used. For a phi, that is the parent paired with the operand. */
ir_id nesting_block_of_use(const struct ir_operand *operand);

/* Whether branches lead to the block from the start of its function. */
bool nesting_reaches(const struct nesting *nesting, ir_id block);

/* Whether the block is neither part of a loop nor ends in OpUnreachable. */
bool nesting_passes_once(const struct nesting *nesting, ir_id block);

#endif
