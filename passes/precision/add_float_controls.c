/* Unless a shader asks otherwise, a driver may round toward zero and flush denormals. Programs that
 * were written on a driver which does neither lose accuracy on one that does.
 * https://github.com/ggml-org/llama.cpp/issues/16165
 * It may also assume that there are no infinities, NaNs or negative zeros, and fold x * 0 to 0. */
#include "ir/analysis/fast_math.h"
#include "ir/analysis/reach.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "passes/pass.h"
#include "passes/precision/float_controls.h"

/* Where each mode's choices start. */
enum { ROUND_TO_EVEN = 0, DENORM_PRESERVE = 3, SPECIAL_VALUES = 6, SUPPORTED_SPECIAL_VALUES = 9 };

static unsigned special_value_widths(struct pass_context *pass)
{
    uint32_t choices = pass->value->number;
    unsigned supported = pass->device->signed_zero_inf_nan_widths;
    unsigned widths = chosen_widths(choices >> SPECIAL_VALUES);

    if (choices >> SUPPORTED_SPECIAL_VALUES & 1)
        widths |= supported ? supported : EVERY_WIDTH;
    return widths & ~supported ? pass_refuse(pass, "the device lacks the float control") : widths;
}

/* An instruction's own FPFastMathMode overrides the entry point's modes. */
static bool tighten_decorations(struct pass_context *pass, unsigned widths)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    if (!widths || !ir_has_capability(b->module, SpvCapabilityFloatControls2))
        return false;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (ir_find_decoration(b->module, inst->result, SpvDecorationFPFastMathMode) &&
            ir_float_widths(b, inst) & widths)
            changed |= float_controls_withhold(pass, inst, IR_ASSUMES_NO_SPECIAL_VALUES);
    }
    return changed;
}

static bool add_to_function(struct pass_context *pass, ir_id function, unsigned special_widths)
{
    struct ir_builder *b = pass->builder;
    const struct pass_device *device = pass->device;
    struct ir_reach modes = ir_reach_of(b->module, ir_def(b->module, function));
    uint32_t choices = pass->value->number;
    const struct float_control rounding = {
        .mode = SpvExecutionModeRoundingModeRTE,
        .capability = SpvCapabilityRoundingModeRTE,
        .wanted =
            tied_widths(device->rounding_independence, chosen_widths(choices >> ROUND_TO_EVEN)),
        .supported = device->round_to_even_widths,
        .present = modes.round_to_even,
        .opposed = modes.round_to_zero,
    };
    const struct float_control denormals = {
        .mode = SpvExecutionModeDenormPreserve,
        .capability = SpvCapabilityDenormPreserve,
        .wanted =
            tied_widths(device->denorm_independence, chosen_widths(choices >> DENORM_PRESERVE)),
        .supported = device->denorm_preserve_widths,
        .present = modes.preserve_denormals,
        .opposed = modes.flush_denormals,
    };
    bool changed = float_controls_add(pass, function, rounding);

    changed |= float_controls_add(pass, function, denormals);
    if (!modes.has_fast_math_default)
        changed |= float_controls_preserve(pass, function, special_widths);
    return changed;
}

static bool add_float_controls(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct map visits = {0};
    unsigned special_widths = special_value_widths(pass);
    bool changed = tighten_decorations(pass, special_widths);

    /* Modes belong to a function, which several entry points may name. */
    IR_FOR_EACH_ENTRY(entry, b->module) {
        if (!map_at(b->job, &visits, entry.function)->number++)
            changed |= add_to_function(pass, entry.function, special_widths);
    }
    /* FPFastMathDefault takes the place of SignedZeroInfNanPreserve, and excludes it. */
    IR_FOR_EACH_IN(mode, b->module, IR_EXECUTION_MODES)
        changed |=
            float_controls_limit_default(b, mode, special_widths, IR_ASSUMES_NO_SPECIAL_VALUES);
    return changed;
}

const struct pass pass_add_float_controls = {
    .name = "add-float-controls",
    .summary =
        "Asks for rounding to even, or to keep denormals or special values, where the device can.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(TypeFloat)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary =
                "the modes, each with its width; without one, every width that the device offers",
            .choices = {"rte16", "rte32", "rte64", "denorm-preserve16", "denorm-preserve32",
                        "denorm-preserve64", "signed-zero-inf-nan16", "signed-zero-inf-nan32",
                        "signed-zero-inf-nan64", "signed-zero-inf-nan"},
        },
    .extension = "VK_KHR_shader_float_controls",
    .run = add_float_controls,
};
