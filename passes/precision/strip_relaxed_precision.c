/* Some programs mark values as fit for 16 bits that are not, and were only tried on drivers that
 * ignore the mark. Types that have 16 bits stay as they are. */
#include "ir/decorations.h"
#include "passes/pass.h"

/* Whether an annotation is RelaxedPrecision, for a whole id or for a member. */
static bool relaxes_precision(const struct ir_inst *inst)
{
    return (inst->op == IR_OP(Decorate) && inst->arguments[1] == SpvDecorationRelaxedPrecision) ||
           (inst->op == IR_OP(MemberDecorate) &&
            inst->arguments[2] == SpvDecorationRelaxedPrecision);
}

static bool strip_relaxed_precision(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    if (!ir_may_hold_decoration(b->module, SpvDecorationRelaxedPrecision))
        return false;
    IR_FOR_EACH_IN(inst, b->module, IR_ANNOTATIONS) {
        if (relaxes_precision(inst)) {
            ir_remove(b->module, inst);
            changed = true;
        }
    }
    return changed;
}

const struct pass pass_strip_relaxed_precision = {
    .name = "strip-relaxed-precision",
    .summary = "Removes every RelaxedPrecision.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(Decorate), IR_OP(MemberDecorate)},
    .run = strip_relaxed_precision,
};
