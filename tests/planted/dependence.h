/* Which instructions an output depends on. It shares nothing with the audit, which it judges. */
#ifndef TESTS_PLANTED_DEPENDENCE_H
#define TESTS_PLANTED_DEPENDENCE_H

#include "ir/builder/builder.h"

/* The instructions from which a path of data or control dependence leads to an output of a stage,
 * a write to a buffer or an image, or a discard, in code that an entry point reaches. A load counts
 * as depending on every store to its variable, and any branch as able to go either way. */
struct map dependence_of_outputs(struct ir_builder *b);

/* Those from which data flows into one instruction. */
struct map dependence_of_value(struct ir_builder *b, const struct ir_inst *inst);

static inline bool dependence_holds(const struct map *dependence, const struct ir_inst *inst)
{
    return map_get(dependence, (uintptr_t)inst).number;
}

#endif
