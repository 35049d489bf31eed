/* Some drivers miscompile a shader that asks for a float control which they claim to have. */
#include "ir/preamble.h"
#include "passes/pass.h"
#include "passes/precision/float_controls.h"

enum { FUNCTION, MODE, WIDTH };

/* In the order of the choices, and of SPIR-V's numbers for both the modes and their capabilities.
 * The choices of widths follow. */
enum { DENORM_PRESERVE, DENORM_FLUSH, SPECIAL_VALUES, ROUND_TO_EVEN, ROUND_TO_ZERO, CONTROL_COUNT };

enum { EVERY_CONTROL = (1 << CONTROL_COUNT) - 1 };

/* The widths for which a control is to go. */
static unsigned stripped_widths(struct pass_context *pass, uint32_t control)
{
    uint32_t choices = pass->value->number;
    unsigned widths = chosen_widths(choices >> CONTROL_COUNT);

    if (choices & EVERY_CONTROL && !(choices >> control & 1))
        return 0;
    if (!widths)
        return EVERY_WIDTH;
    if (control == SPECIAL_VALUES)
        return widths;
    return tied_widths(control < SPECIAL_VALUES ? pass->device->denorm_independence
                                                : pass->device->rounding_independence,
                       widths);
}

static bool strip_control(struct pass_context *pass, uint32_t control)
{
    struct ir_builder *b = pass->builder;
    unsigned widths = stripped_widths(pass, control);
    bool changed = false, remains = false;

    IR_FOR_EACH_IN(mode, b->module, IR_EXECUTION_MODES) {
        if (mode->op != IR_OP(ExecutionMode) ||
            mode->arguments[MODE] != SpvExecutionModeDenormPreserve + control)
            continue;
        if (ir_argument(b, mode, WIDTH) & widths) {
            ir_remove(b->module, mode);
            changed = true;
        } else {
            remains = true;
        }
    }
    if (changed && !remains)
        ir_remove_capability(b->module, SpvCapabilityDenormPreserve + control);
    return changed;
}

static bool strip_float_controls(struct pass_context *pass)
{
    bool changed = false;

    for (uint32_t control = 0; control < CONTROL_COUNT; control++)
        changed |= strip_control(pass, control);
    return changed;
}

const struct pass pass_strip_float_controls = {
    .name = "strip-float-controls",
    .summary = "Removes the execution modes for rounding, denormals and special values.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(ExecutionMode)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the modes and the widths; to name none of a kind means all of it",
            .fallback = "f16+f32+f64",
            .choices = {"denorm-preserve", "denorm-flush", "signed-zero-inf-nan", "rte", "rtz",
                        "f16", "f32", "f64"},
        },
    .run = strip_float_controls,
};
