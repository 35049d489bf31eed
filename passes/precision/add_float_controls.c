/* Unless a shader asks otherwise, a driver may round toward zero and flush denormals. Programs that
 * were written on a driver which does neither lose accuracy on one that does.
 * https://github.com/ggml-org/llama.cpp/issues/16165 */
#include "ir/analysis/reach.h"
#include "ir/preamble.h"
#include "passes/pass.h"
#include "passes/precision/float_controls.h"

struct control {
    SpvExecutionMode mode;
    SpvCapability capability;
    unsigned wanted, supported; /* masks of widths */
    unsigned present,
        opposed; /* the widths that have this mode, and those that have its opposite */
};

static bool add_control(struct pass_context *pass, ir_id function, struct control control)
{
    struct ir_builder *b = pass->builder;
    unsigned missing = control.wanted & ~control.present;

    if (control.wanted & ~control.supported)
        return pass_refuse(pass, "the device lacks the float control");
    if (control.wanted & control.opposed)
        return pass_refuse(pass, "an entry point asks for the opposite float control");
    if (!missing)
        return false;

    ir_add_capability(b->module, control.capability);
    ir_add_extension(b->module, "SPV_KHR_float_controls", IR_VERSION(1, 4));
    for (uint32_t width = PASS_WIDTH_16; width <= PASS_WIDTH_64; width *= 2) {
        if (missing & width)
            ir_add_execution_mode(b->module, function, control.mode, IR_LIST(width));
    }
    return true;
}

static bool add_to_function(struct pass_context *pass, ir_id function)
{
    struct ir_builder *b = pass->builder;
    const struct pass_device *device = pass->device;
    struct ir_reach modes = ir_reach_of(b->module, ir_def(b->module, function));
    uint32_t choices = pass->value->number;
    const struct control rounding = {
        .mode = SpvExecutionModeRoundingModeRTE,
        .capability = SpvCapabilityRoundingModeRTE,
        .wanted = tied_widths(device->rounding_independence, chosen_widths(choices)),
        .supported = device->round_to_even_widths,
        .present = modes.round_to_even,
        .opposed = modes.round_to_zero,
    };
    const struct control denormals = {
        .mode = SpvExecutionModeDenormPreserve,
        .capability = SpvCapabilityDenormPreserve,
        .wanted = tied_widths(device->denorm_independence, chosen_widths(choices >> 3)),
        .supported = device->denorm_preserve_widths,
        .present = modes.preserve_denormals,
        .opposed = modes.flush_denormals,
    };
    bool changed = add_control(pass, function, rounding);

    return add_control(pass, function, denormals) || changed;
}

static bool add_float_controls(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct map visits = {0};
    bool changed = false;

    /* Modes belong to a function, which several entry points may name. */
    IR_FOR_EACH_ENTRY(entry, b->module) {
        if (!map_at(b->job, &visits, entry.function)->number++)
            changed |= add_to_function(pass, entry.function);
    }
    return changed;
}

const struct pass pass_add_float_controls = {
    .name = "add-float-controls",
    .summary =
        "Asks for rounding to even, or for denormals to be kept, where the device offers it.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(TypeFloat)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the modes, each with its width",
            .choices = {"rte16", "rte32", "rte64", "denorm-preserve16", "denorm-preserve32",
                        "denorm-preserve64"},
        },
    .extension = "VK_KHR_shader_float_controls",
    .run = add_float_controls,
};
