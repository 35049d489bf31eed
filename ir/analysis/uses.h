/* Where ids are used. The first question indexes the whole module; edits keep the index up to date.
 * Result types are not counted as uses. */
#ifndef IR_ANALYSIS_USES_H
#define IR_ANALYSIS_USES_H

#include "ir/module.h"

struct ir_use {
    const struct ir_inst *inst;
    const struct ir_use *next;
    ir_id id;
    uint16_t index; /* in inst->arguments */
    bool certain;   /* false for a word that the grammar does not explain, which may be a use */
};

const struct ir_use *ir_first_use(struct ir_module *module, ir_id id);
const struct ir_use *ir_next_use(const struct ir_use *use);

/* In no particular order, but the same on every run. The body may edit and remove anything; uses
 * that it adds are not visited. */
#define IR_FOR_EACH_USE(name, module, id)                                                          \
    for (const struct ir_use *name = ir_first_use(module, id); name; name = ir_next_use(name))

/* Whether an instruction only describes what it mentions: a name, a decoration, an entry point's
 * interface or debug information. */
bool ir_only_describes(const struct ir_module *module, const struct ir_inst *inst);

/* Whether anything does more than describe the id. */
bool ir_is_used(struct ir_module *module, ir_id id);

#endif
