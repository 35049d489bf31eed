/* On AVX2, lavapipe's Trunc leaves a double beyond 2^24 as it is. Its floor and ceiling are right.
 */
#include "passes/pass.h"

static ir_id rewrite_trunc(struct ir_builder *b, const struct ir_inst *trunc)
{
    ir_id x = ir_argument(b, trunc, 0);

    if (ir_scalar_of(b, x) != IR_F64)
        return PASS_KEEP;
    ir_id is_negative = ir_with_number(b, IR_OP(FOrdLessThan), x, 0);
    ir_id above = ir_unary(b, IR_GLSL(Ceil), x);
    return ir_select(b, is_negative, above, ir_unary(b, IR_GLSL(Floor), x));
}

const struct pass pass_trunc_f64_floor = {
    .name = "trunc-f64-floor",
    .summary = "Truncates a double with its floor or its ceiling, by its sign.",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(Trunc)},
    .capability = SpvCapabilityFloat64,
    .rewrite = rewrite_trunc,
};
