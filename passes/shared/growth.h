/* Copies of code can multiply with each level of calls. */
#ifndef PASSES_SHARED_GROWTH_H
#define PASSES_SHARED_GROWTH_H

#include "ir/module.h"

/* The size, in words, past which a pass that starts on this module makes no more of them. */
static inline size_t growth_limit(const struct ir_module *module)
{
    enum { FACTOR = 4, ALLOWANCE = 1 << 16 };

    return module->word_count * FACTOR + ALLOWANCE;
}

#endif
