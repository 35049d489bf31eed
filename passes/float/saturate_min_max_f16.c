/* Intel's Mesa driver mishandles the saturation of 16-bit vectors. It would fold min(max(x, 0), 1)
 * back into one, but not the other order. https://crbug.com/448873316 */
#include "passes/pass.h"

enum { F16_ZERO = 0x0000, F16_ONE = 0x3C00 };

static bool is_splat_of(const struct ir_builder *b, ir_id value, uint64_t wanted)
{
    uint64_t bits;
    return ir_read_splat(b, value, &bits) && bits == wanted;
}

static ir_id rewrite_clamp(struct pass_context *pass, const struct ir_inst *clamp)
{
    struct ir_builder *b = pass->builder;
    ir_id x = ir_argument(b, clamp, 0);
    ir_id zero = ir_argument(b, clamp, 1), one = ir_argument(b, clamp, 2);

    if (ir_scalar_of(b, x) != IR_F16 || ir_components(b, x) == 1 ||
        !is_splat_of(b, zero, F16_ZERO) || !is_splat_of(b, one, F16_ONE))
        return PASS_KEEP;
    if (clamp->op == IR_GLSL(FClamp))
        return ir_binary(b, IR_GLSL(FMax), ir_binary(b, IR_GLSL(FMin), x, one), zero);

    /* NClamp makes a NaN 0, where this order alone would make it 1. */
    ir_id saturated = ir_binary(b, IR_GLSL(NMax), ir_binary(b, IR_GLSL(NMin), x, one), zero);
    return ir_select(b, ir_unary(b, IR_OP(IsNan), x), zero, saturated);
}

const struct pass pass_saturate_min_max_f16 = {
    .name = "saturate-min-max-f16",
    .summary = "Clamps a 16-bit float vector to [0, 1] as max(min(x, 1), 0).",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(FClamp), IR_GLSL(NClamp)},
    .capabilities = {SpvCapabilityFloat16},
    .rewrite = rewrite_clamp,
};
