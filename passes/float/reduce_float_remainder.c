/* A driver may compute x - y * floor(x / y) with a quotient that falls just short of a whole
 * number, so that NVIDIA's mod(41, 41) is 41. This mends a quotient that is off by one; it is no
 * exact remainder for huge quotients. */
#include "passes/pass.h"

static ir_id reaches(struct ir_builder *b, ir_id value, ir_id magnitude)
{
    return ir_binary(b, IR_OP(FOrdGreaterThanEqual), ir_unary(b, IR_GLSL(FAbs), value), magnitude);
}

static ir_id rewrite_remainder(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    ir_id x = ir_argument(b, inst, 0), y = ir_argument(b, inst, 1);

    if (!ir_is_float(pass_operand_scalar(pass, inst)))
        return PASS_KEEP;
    ir_id remainder = ir_binary(b, inst->op, x, y);
    ir_id period = ir_unary(b, IR_GLSL(FAbs), y);

    /* A tiny x of the other sign rightly rounds to y, as in mod(-1e-20, 1). */
    ir_id spans_period = reaches(b, x, period);
    ir_id is_too_large = ir_and(b, spans_period, reaches(b, remainder, period));
    ir_id excess = ir_multiply(b, ir_unary(b, IR_GLSL(FSign), remainder), period);
    return ir_select(b, is_too_large, ir_subtract(b, remainder, excess), remainder);
}

const struct pass pass_reduce_float_remainder = {
    .name = "reduce-float-remainder",
    .summary = "Takes the divisor once more from a float remainder that reaches it.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(FMod), IR_OP(FRem)},
    .rewrite = rewrite_remainder,
};
