/* NVIDIA's drivers 535 to 551 miscompile an OpSelect between a relaxed value and a full one.
 * https://anglebug.com/41493495
 *
 * Giving one value full precision may make another select mixed, so if any is mixed, all get it. */
#include "ir/analysis/pointers.h"
#include "passes/pass.h"

enum { CONDITION, IF_TRUE, IF_FALSE };

/* What makes a value relaxed: its own decoration, or that of the memory it was loaded from. */
static const struct ir_decoration *relaxation_of(struct ir_builder *b, ir_id value)
{
    const struct ir_inst *inst = ir_def(b->module, value);
    const struct ir_decoration *own =
        ir_find_decoration(b->module, value, SpvDecorationRelaxedPrecision);
    struct ir_access_path path;

    if (own || inst->op != IR_OP(Load))
        return own;
    ir_trace_pointer(b, inst->arguments[0], &path);
    return ir_path_decoration(b, &path, SpvDecorationRelaxedPrecision);
}

static bool has_mixed_select(struct ir_builder *b)
{
    IR_FOR_EACH_OP(inst, b->module, IR_OP(Select)) {
        if (!relaxation_of(b, inst->arguments[IF_TRUE]) !=
            !relaxation_of(b, inst->arguments[IF_FALSE]))
            return true;
    }
    return false;
}

static void raise_precision(struct ir_builder *b, ir_id value)
{
    for (const struct ir_decoration *relaxation; (relaxation = relaxation_of(b, value));)
        ir_remove(b->module, relaxation->inst);
}

static bool raise_selects(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;

    if (!ir_may_hold_decoration(b->module, SpvDecorationRelaxedPrecision) || !has_mixed_select(b))
        return false;
    IR_FOR_EACH_OP(inst, b->module, IR_OP(Select)) {
        raise_precision(b, inst->arguments[IF_TRUE]);
        raise_precision(b, inst->arguments[IF_FALSE]);
        raise_precision(b, inst->result);
    }
    return true;
}

const struct pass pass_select_relaxed_precision = {
    .name = "select-relaxed-precision",
    .summary = "Gives selects full precision if one mixes a relaxed value with a full one.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(Select)},
    .run = raise_selects,
};
