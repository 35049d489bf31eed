/* Vulkan lets Tanh be sinh / cosh, which overflow: SwiftShader's tanh(100) is NaN. */
#include "passes/pass.h"

static ir_id rewrite_tanh(struct pass_context *pass, const struct ir_inst *tanh)
{
    struct ir_builder *b = pass->builder;
    ir_id x = ir_argument(b, tanh, 0);
    enum ir_scalar scalar = pass_operand_scalar(pass, tanh);

    if (!ir_is_float(scalar))
        return PASS_KEEP;

    /* Beyond the limit tanh rounds to 1, and within it exp(2x) does not overflow. A select, unlike
     * a clamp, passes a NaN on. */
    double limit = scalar == IR_F16 ? 5 : 10;
    ir_id magnitude = ir_unary(b, IR_GLSL(FAbs), x);
    ir_id is_saturated = ir_with_number(b, IR_OP(FOrdGreaterThan), magnitude, limit);
    ir_id sign = ir_unary(b, IR_GLSL(FSign), x);
    return ir_select(b, is_saturated, sign, ir_unary(b, IR_GLSL(Tanh), x));
}

const struct pass pass_saturate_tanh = {
    .name = "saturate-tanh",
    .summary = "Gives 1 or -1 for the tanh of a large argument.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Tanh)},
    .rewrite = rewrite_tanh,
};
