/* Shows what a fragment shader draws. The colours are overwritten where the shader returns, so its
 * shape, its depth and its stores stay as they are.
 *
 * Integer outputs stay too: they hold ids and masks, which a later shader may use as indices. So
 * does the second source of dual-source blending, which is a factor and no colour. */
#include "passes/diagnostic/fill.h"

static const struct fill magenta = {{1, 0, 1, 1}, .only_floats = true};
static const struct fill black = {{0, 0, 0, 1}, .only_floats = true};

static bool paint_in(struct pass_context *pass, const struct fill *colour)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    IR_FOR_EACH_ENTRY(entry, b->module) {
        const struct ir_inst *function = ir_def(b->module, entry.function);

        if (entry.stage != IR_STAGE_FRAGMENT || !entry_has_own_function(pass, &entry))
            continue;
        IR_FOR_EACH(inst, function, ir_function_end(function)) {
            if (inst->op == IR_OP(Return)) {
                ir_place_before(b, inst);
                changed |= fill_user_outputs(pass, &entry, colour);
            }
        }
    }
    return changed;
}

static bool paint(struct pass_context *pass)
{
    return paint_in(pass, &magenta);
}

static bool paint_black(struct pass_context *pass)
{
    return paint_in(pass, &black);
}

const struct pass pass_paint = {
    .name = "paint",
    .summary = "Turns a fragment shader's colours into magenta, to show what it draws.",
    .class = PASS_ALTERING,
    .is_diagnostic = true,
    .stages = IR_STAGE_FRAGMENT,
    .run = paint,
};

const struct pass pass_paint_black = {
    .name = "paint-black",
    .summary = "Turns a fragment shader's colours into opaque black, to hide what lies behind it.",
    .class = PASS_ALTERING,
    .is_diagnostic = true,
    .stages = IR_STAGE_FRAGMENT,
    .run = paint_black,
};
