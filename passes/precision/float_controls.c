#include "passes/precision/float_controls.h"

#include "ir/analysis/fast_math.h"
#include "ir/analysis/reach.h"
#include "ir/decorations.h"
#include "ir/preamble.h"

bool float_controls_add(struct pass_context *pass, ir_id function, struct float_control control)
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

bool float_controls_preserve(struct pass_context *pass, ir_id function, unsigned widths)
{
    struct ir_module *module = pass->builder->module;
    const struct float_control control = {
        .mode = SpvExecutionModeSignedZeroInfNanPreserve,
        .capability = SpvCapabilitySignedZeroInfNanPreserve,
        .wanted = widths,
        .supported = pass->device->signed_zero_inf_nan_widths,
        .present = ir_reach_of(module, ir_def(module, function)).preserve_special_values,
    };

    return float_controls_add(pass, function, control);
}

bool float_controls_limit_default(struct ir_builder *b, const struct ir_inst *mode, unsigned widths,
                                  uint32_t withheld)
{
    enum { FUNCTION, MODE, TYPE, FLAGS };
    uint64_t flags;

    if (mode->op != IR_OP(ExecutionModeId) ||
        mode->arguments[MODE] != SpvExecutionModeFPFastMathDefault ||
        !(ir_width(ir_scalar_of(b, ir_argument(b, mode, TYPE))) & widths) ||
        !ir_read_constant(b, ir_argument(b, mode, FLAGS), 0, &flags) || !(flags & withheld))
        return false;
    ir_set_argument(b->module, mode, FLAGS, ir_u32(b, (uint32_t)flags & ~withheld));
    return true;
}

bool float_controls_withhold(struct pass_context *pass, const struct ir_inst *inst,
                             uint32_t withheld)
{
    struct ir_builder *b = pass->builder;
    uint32_t flags = ir_fast_math_of(b, inst);

    /* VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-09560 and its siblings. */
    if (!(flags & withheld) ||
        ir_float_widths(b, inst) & EVERY_WIDTH & ~pass->device->signed_zero_inf_nan_widths)
        return false;
    ir_undecorate(b->module, inst->result, SpvDecorationFPFastMathMode);
    ir_decorate(b->module, inst->result, SpvDecorationFPFastMathMode, IR_LIST(flags & ~withheld));
    return true;
}
