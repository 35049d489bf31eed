#include "ir/analysis/fast_math.h"

#include "ir/analysis/reach.h"
#include "ir/decorations.h"
#include "ir/operands.h"

/* In a mask of widths: floats that have another encoding than IEEE 754's. */
enum { OTHER_ENCODING = 1 };

static const struct ir_inst *component_type(const struct ir_builder *b, ir_id type)
{
    const struct ir_inst *inst = ir_def(b->module, type);

    if (inst->op == IR_OP(TypeMatrix))
        inst = ir_def(b->module, inst->arguments[0]);
    switch (inst->op) {
    case IR_OP(TypeVector):
    case IR_OP(TypeVectorIdEXT): /* also OpTypeCooperativeVectorNV */
    case IR_OP(TypeCooperativeMatrixKHR):
    case IR_OP(TypeCooperativeMatrixNV):
        return ir_def(b->module, inst->arguments[0]);
    default:
        return inst;
    }
}

static unsigned float_width(const struct ir_builder *b, ir_id type)
{
    const struct ir_inst *component = component_type(b, type);

    if (component->op != IR_OP(TypeFloat))
        return 0;
    unsigned width = ir_width(ir_scalar_of(b, component->result));
    return width ? width : OTHER_ENCODING;
}

unsigned ir_float_widths(const struct ir_builder *b, const struct ir_inst *inst)
{
    unsigned widths = float_width(b, inst->type);

    IR_FOR_EACH_ID(operand, b->module, inst) {
        if (operand.certain)
            widths |= float_width(b, ir_def(b->module, operand.id)->type);
    }
    return widths;
}

bool ir_uses_floats(const struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_float_widths(b, inst);
}

/* Vulkan applies the mode to no extended instruction. FAbs counts all the same, because like
 * OpFNegate it only changes a sign. */
static bool obeys_signed_zero_inf_nan_preserve(ir_op op)
{
    return !ir_op_is_glsl(op) || op == IR_GLSL(FAbs);
}

/* The defaults of all the instruction's types add up. That of another encoding counts as none. */
static uint32_t entry_point_flags(const struct ir_builder *b, const struct ir_inst *inst,
                                  unsigned widths)
{
    struct ir_reach modes = ir_float_controls_of(b->module, inst);
    uint32_t flags = modes.has_fast_math_default ? 0 : IR_ALL_FAST_MATH;

    for (unsigned i = 0; i < COUNT_OF(modes.withheld_fast_math); i++) {
        if (widths & 16u << i)
            flags |= IR_ALL_FAST_MATH & ~modes.withheld_fast_math[i];
    }
    if (modes.preserve_special_values & widths && obeys_signed_zero_inf_nan_preserve(inst->op))
        flags &= ~(uint32_t)IR_ASSUMES_NO_SPECIAL_VALUES;
    return flags;
}

uint32_t ir_fast_math_of(const struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_decoration *mode =
        ir_find_decoration(b->module, inst->result, SpvDecorationFPFastMathMode);

    if (mode) {
        uint32_t flags = ir_decoration_value(b->module, mode);
        return flags & SpvFPFastMathModeFastMask ? IR_ALL_FAST_MATH : flags & IR_ALL_FAST_MATH;
    }
    unsigned widths = ir_float_widths(b, inst);
    if (!widths)
        return IR_ALL_FAST_MATH;

    uint32_t flags = entry_point_flags(b, inst, widths);
    if (ir_find_decoration(b->module, inst->result, SpvDecorationNoContraction))
        flags &= ~(uint32_t)IR_ALLOWS_REARRANGING;
    return flags;
}

bool ir_has_explicit_fast_math(const struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_find_decoration(b->module, inst->result, SpvDecorationFPFastMathMode) ||
           (b->module->held[IR_OP(ExecutionModeId)] &&
            ir_float_controls_of(b->module, inst).has_fast_math_default);
}
