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

static ir_id is_odd(struct ir_builder *b, ir_id whole)
{
    ir_id half = ir_with_number(b, IR_OP(FMul), whole, 0.5);
    return ir_binary(b, IR_OP(FOrdLessThan), ir_unary(b, IR_GLSL(Floor), half), half);
}

ir_id pass_expand_round(struct pass_context *pass, const struct ir_inst *round)
{
    struct ir_builder *b = pass->builder;
    ir_id x = ir_argument(b, round, 0);

    b->exact = true;
    ir_id below = ir_unary(b, IR_GLSL(Floor), x);
    ir_id fraction = ir_subtract(b, x, below);
    ir_id is_tie = ir_with_number(b, IR_OP(FOrdEqual), fraction, 0.5);
    ir_id tie_goes_up = ir_and(b, is_tie, is_odd(b, below));
    ir_id goes_up = ir_or(b, ir_with_number(b, IR_OP(FOrdGreaterThan), fraction, 0.5), tie_goes_up);
    return ir_select(b, goes_up, ir_unary(b, IR_GLSL(Ceil), x), below);
}
