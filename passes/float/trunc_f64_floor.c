/* On AVX2, lavapipe's Trunc leaves a double beyond 2^24 as it is, also where the driver itself
 * introduces the Trunc. Its floor and ceiling are right. */
#include "passes/pass.h"

static ir_id toward_zero(struct ir_builder *b, ir_id x)
{
    ir_id is_negative = ir_with_number(b, IR_OP(FOrdLessThan), x, 0);
    ir_id above = ir_unary(b, IR_GLSL(Ceil), x);

    return ir_select(b, is_negative, above, ir_unary(b, IR_GLSL(Floor), x));
}

/* x - y * trunc(x / y) */
static ir_id remainder_of(struct ir_builder *b, ir_id x, ir_id y)
{
    ir_id quotient = toward_zero(b, ir_binary(b, IR_OP(FDiv), x, y));
    return ir_subtract(b, x, ir_multiply(b, y, quotient));
}

static ir_id rewrite_truncation(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    ir_id x = ir_argument(b, inst, 0);

    if (pass_operand_scalar(pass, inst) != IR_F64)
        return PASS_KEEP;
    if (inst->op == IR_GLSL(Trunc))
        return toward_zero(b, x);
    if (inst->op == IR_OP(FRem))
        return remainder_of(b, x, ir_argument(b, inst, 1));

    /* The driver folds a conversion to an integer and back into its faulty Trunc. That is harmless
     * if the operand is already a whole number. */
    return pass_repeat(b, inst, inst->type, 0, toward_zero(b, x));
}

const struct pass pass_trunc_f64_floor = {
    .name = "trunc-f64-floor",
    .summary = "Truncates a double with its floor or ceiling, also in remainders and conversions.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Trunc), IR_OP(FRem), IR_OP(ConvertFToS), IR_OP(ConvertFToU)},
    .capabilities = {SpvCapabilityFloat64},
    .rewrite = rewrite_truncation,
};
