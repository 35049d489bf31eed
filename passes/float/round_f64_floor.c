/* On AVX2, lavapipe rounds a double's halves toward zero, and leaves a double beyond 2^24 as it is.
 * Its floor and ceiling are right. Unlike adding 2^52, choosing between them works in any rounding
 * mode and keeps the sign of a zero. */
#include "passes/pass.h"

static ir_id is_odd(struct ir_builder *b, ir_id whole)
{
    ir_id half = ir_with_number(b, IR_OP(FMul), whole, 0.5);
    return ir_binary(b, IR_OP(FOrdLessThan), ir_unary(b, IR_GLSL(Floor), half), half);
}

static ir_id rewrite_round(struct pass_context *pass, const struct ir_inst *round)
{
    struct ir_builder *b = pass->builder;
    ir_id x = ir_argument(b, round, 0);

    if (pass_operand_scalar(pass, round) != IR_F64)
        return PASS_KEEP;
    b->exact = true;
    ir_id below = ir_unary(b, IR_GLSL(Floor), x);
    ir_id fraction = ir_subtract(b, x, below);
    ir_id is_tie = ir_with_number(b, IR_OP(FOrdEqual), fraction, 0.5);
    ir_id tie_goes_up = ir_and(b, is_tie, is_odd(b, below));
    ir_id goes_up = ir_or(b, ir_with_number(b, IR_OP(FOrdGreaterThan), fraction, 0.5), tie_goes_up);
    return ir_select(b, goes_up, ir_unary(b, IR_GLSL(Ceil), x), below);
}

const struct pass pass_round_f64_floor = {
    .name = "round-f64-floor",
    .summary = "Rounds a double by choosing between its floor and its ceiling.",
    .class = PASS_PRECISE, /* Round may send halves either way. */
    .triggers = {IR_GLSL(RoundEven), IR_GLSL(Round)},
    .capabilities = {SpvCapabilityFloat64},
    .rewrite = rewrite_round,
};
