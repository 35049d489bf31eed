/* A game that normalises a zero vector gets 0 * infinity, and the NaN spreads over the picture.
 * vkd3d-proton keeps the inverse square root finite for Control. This pass gives the largest
 * float for InverseSqrt(0), and guards Normalize and x / Sqrt(y) to match. Other results stay. */
#include "ir/analysis/fast_math.h"
#include "passes/pass.h"

#include <float.h>

static ir_id guard_inverse_root(struct ir_builder *b, ir_id x)
{
    ir_id root = ir_unary(b, IR_GLSL(InverseSqrt), x);

    b->exact = true; /* With relaxed precision, the bound would be infinity. */
    return ir_with_number(b, IR_GLSL(NMin), root, FLT_MAX);
}

static ir_id guard_normalize(struct ir_builder *b, ir_id x)
{
    ir_id square = ir_binary(b, ir_components(b, x) > 1 ? IR_OP(Dot) : IR_OP(FMul), x, x);
    ir_id is_zero = ir_with_number(b, IR_OP(FOrdEqual), square, 0);

    return ir_select(b, is_zero, x, ir_unary(b, IR_GLSL(Normalize), x));
}

static ir_id guard_division(struct ir_builder *b, const struct ir_inst *division)
{
    ir_id x = ir_argument(b, division, 0), root = ir_argument(b, division, 1);

    ir_id quotient = ir_binary(b, IR_OP(FDiv), x, root);
    ir_id is_zero = ir_with_number(b, IR_OP(FOrdEqual), root, 0);
    b->exact = true;
    return ir_select(b, is_zero, ir_with_number(b, IR_OP(FMul), x, FLT_MAX), quotient);
}

static ir_id rewrite_inverse_root(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;

    if (inst->op == IR_OP(FDiv) && ir_def(b->module, inst->arguments[1])->op != IR_GLSL(Sqrt))
        return PASS_KEEP;

    /* Where infinities or NaNs are preserved, the result for zero is defined and must stay. */
    if (pass_operand_scalar(pass, inst) != IR_F32 ||
        !ir_fast_math_allows(b, inst, IR_ASSUMES_FINITE))
        return PASS_KEEP;
    if (inst->op == IR_OP(FDiv))
        return guard_division(b, inst);

    ir_id x = ir_argument(b, inst, 0);
    return inst->op == IR_GLSL(Normalize) ? guard_normalize(b, x) : guard_inverse_root(b, x);
}

const struct pass pass_rsqrt_clamp = {
    .name = "rsqrt-clamp",
    .summary = "Keeps the inverse square root of zero finite, also in normalize and x / sqrt(y).",
    .class = PASS_DEFINING,
    .triggers = {IR_GLSL(InverseSqrt), IR_GLSL(Normalize), IR_OP(FDiv)},
    .rewrite = rewrite_inverse_root,
};
