/* How a module's selections and loops lie within each other. */
#ifndef PASSES_FLOW_KILL_TO_DEMOTE_NESTING_H
#define PASSES_FLOW_KILL_TO_DEMOTE_NESTING_H

#include "ir/module.h"

/* The blocks between a header and its merge block. The header itself counts as outside. */
struct construct {
    struct construct *outer;
    const struct construct *loop; /* the innermost one, which may be this; or NULL */
    ir_id merge;
    uint32_t depth;
    /* A value from inside is used outside, so a new way to the merge block might go around it. */
    bool leaks;
};

/* A snapshot: later edits do not show in it. */
struct nesting {
    struct map blocks;
};

struct nesting nesting_find(struct ir_module *module);

/* The innermost construct around a block; NULL at the top of a function. */
const struct construct *nesting_around(const struct nesting *nesting, ir_id block);

/* Whether branches lead to the block from the start of its function. */
bool nesting_reaches(const struct nesting *nesting, ir_id block);

/* Whether the block is neither part of a loop nor ends in OpUnreachable. */
bool nesting_passes_once(const struct nesting *nesting, ir_id block);

#endif
