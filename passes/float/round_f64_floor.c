/* On AVX2, lavapipe rounds a double's halves toward zero, and leaves a double beyond 2^24 as it is.
 * Its floor and ceiling are right. Unlike adding 2^52, choosing between them works in any rounding
 * mode and keeps the sign of a zero. */
#include "passes/shared/expansions.h"

static ir_id rewrite_round(struct pass_context *pass, const struct ir_inst *round)
{
    return pass_operand_scalar(pass, round) == IR_F64 ? pass_expand_round(pass, round) : PASS_KEEP;
}

const struct pass pass_round_f64_floor = {
    .name = "round-f64-floor",
    .summary = "Rounds a double by choosing between its floor and its ceiling.",
    .class = PASS_PRECISE, /* Round may send halves either way. */
    .triggers = {IR_GLSL(RoundEven), IR_GLSL(Round)},
    .capabilities = {SpvCapabilityFloat64},
    .rewrite = rewrite_round,
};
