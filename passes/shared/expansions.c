#include "passes/shared/expansions.h"

static const struct family {
    ir_op clamp, min, max;
} families[] = {
    {IR_GLSL(FClamp), IR_GLSL(FMin), IR_GLSL(FMax)},
    {IR_GLSL(NClamp), IR_GLSL(NMin), IR_GLSL(NMax)},
    {IR_GLSL(SClamp), IR_GLSL(SMin), IR_GLSL(SMax)},
    {IR_GLSL(UClamp), IR_GLSL(UMin), IR_GLSL(UMax)},
};

ir_id pass_expand_clamp(struct pass_context *pass, const struct ir_inst *clamp)
{
    struct ir_builder *b = pass->builder;
    const struct family *family = families;
    ir_id x = ir_argument(b, clamp, 0);
    ir_id low = ir_argument(b, clamp, 1), high = ir_argument(b, clamp, 2);

    if (ir_scalar_of(b, clamp->type) == IR_OTHER)
        return PASS_KEEP;
    while (family->clamp != clamp->op)
        family++;
    ir_id raised = ir_build(b, family->max, clamp->type, IR_LIST(x, low));
    return ir_build(b, family->min, clamp->type, IR_LIST(raised, high));
}

ir_id pass_bits_unlike_sign(struct ir_builder *b, ir_id value)
{
    unsigned width = ir_width(ir_scalar_of(b, value));
    return ir_xor(b, value, ir_with_bits(b, IR_OP(ShiftRightArithmetic), value, width - 1));
}
