#ifndef PASSES_PRECISION_RELAXED_H
#define PASSES_PRECISION_RELAXED_H

#include "ir/module.h"

/* Whether an annotation is RelaxedPrecision, for a whole id or for a member. */
static inline bool relaxes_precision(const struct ir_inst *inst)
{
    return (inst->op == IR_OP(Decorate) && inst->arguments[1] == SpvDecorationRelaxedPrecision) ||
           (inst->op == IR_OP(MemberDecorate) &&
            inst->arguments[2] == SpvDecorationRelaxedPrecision);
}

static inline bool has_relaxed_precision(const struct ir_module *module)
{
    IR_FOR_EACH_IN(inst, module, IR_ANNOTATIONS) {
        if (relaxes_precision(inst))
            return true;
    }
    return false;
}

#endif
