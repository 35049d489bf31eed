/* Some Adreno drivers mishandle the names of stage inputs and outputs. OpString stays: debug
 * information and rules use it. https://github.com/gfx-rs/wgpu/issues/1926 */
#include "passes/pass.h"

static bool strip_names(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_NAMES) {
        if (inst->op == IR_OP(Name) || inst->op == IR_OP(MemberName)) {
            ir_detach(b->module, inst);
            changed = true;
        }
    }
    return changed;
}

const struct pass pass_strip_names = {
    .name = "strip-names",
    .summary = "Removes OpName and OpMemberName.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Name), IR_OP(MemberName)},
    .run = strip_names,
};
