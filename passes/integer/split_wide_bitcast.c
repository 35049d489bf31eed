/* Lavapipe 22.3 loses the last part when it folds the cast of a 64-bit constant to four 16-bit
 * values. Inlining and specialization can make any operand a constant, so every such cast goes by
 * way of two 32-bit words. */
#include "passes/pass.h"

static ir_id rewrite_bitcast(struct pass_context *pass, const struct ir_inst *bitcast)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, bitcast, 0);
    enum ir_scalar part = ir_scalar_of(b, bitcast->type);

    if (ir_width(ir_scalar_of(b, value)) != 64 || ir_width(part) != 16)
        return PASS_KEEP;
    return ir_bitcast(b, part, ir_bitcast(b, IR_U32, value));
}

const struct pass pass_split_wide_bitcast = {
    .name = "split-wide-bitcast",
    .summary = "Casts 64 bits to four 16-bit values by way of two 32-bit words.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Bitcast)},
    .capabilities = {SpvCapabilityInt64, SpvCapabilityInt64Atomics, SpvCapabilityFloat64},
    .rewrite = rewrite_bitcast,
};
