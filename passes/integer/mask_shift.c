/* A shift by the base's width or more is undefined. WGSL and Direct3D use the count's low bits. */
#include "ir/builder/guards.h"
#include "passes/pass.h"

enum { BASE, COUNT };

static ir_id rewrite_shift(struct pass_context *pass, const struct ir_inst *shift)
{
    struct ir_builder *b = pass->builder;
    ir_id base = ir_argument(b, shift, BASE), count = ir_argument(b, shift, COUNT);

    if (!ir_is_integer(pass_operand_scalar(pass, shift)))
        return PASS_KEEP;
    return pass_set_operand(b, shift, COUNT, ir_masked_shift_count(b, base, count));
}

const struct pass pass_mask_shift = {
    .name = "mask-shift",
    .summary = "Takes a shift's count modulo the width of its base.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(ShiftLeftLogical), IR_OP(ShiftRightLogical), IR_OP(ShiftRightArithmetic)},
    .rewrite = rewrite_shift,
};
