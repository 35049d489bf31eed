/* Integer built-ins as plain arithmetic, which Tint offers for drivers that get them wrong. */
#include "passes/shared/expansions.h"

/* A binary search that counts from -1. It ends with `bits` as 1 if any bit was set and else as 0,
 * and adding that gives the position, or -1. */
static ir_id highest_bit(struct ir_builder *b, ir_id bits)
{
    ir_id zero = ir_constant_like(b, bits, 0);
    ir_id position = ir_constant_like(b, bits, UINT64_MAX);

    for (unsigned half = ir_width(ir_scalar_of(b, bits)) / 2; half; half /= 2) {
        ir_id is_above = ir_with_bits(b, IR_OP(UGreaterThanEqual), bits, UINT64_C(1) << half);
        ir_id step = ir_select(b, is_above, ir_constant_like(b, bits, half), zero);

        bits = ir_binary(b, IR_OP(ShiftRightLogical), bits, step);
        position = ir_add(b, position, step);
    }
    return ir_add(b, position, bits);
}

static ir_id rewrite_builtin(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    ir_id x = ir_argument(b, inst, 0);

    if (!ir_is_integer(pass_operand_scalar(pass, inst)))
        return PASS_KEEP;
    switch (inst->op) {
    case IR_GLSL(FindUMsb):
        return highest_bit(b, x);
    case IR_GLSL(FindSMsb):
        return highest_bit(b, pass_bits_unlike_sign(b, x));
    case IR_GLSL(FindILsb):
        /* x & -x is the lowest bit alone. */
        return highest_bit(b, ir_and(b, x, ir_unary(b, IR_OP(SNegate), x)));
    case IR_GLSL(SAbs):
        return ir_binary(b, IR_GLSL(SMax), x, ir_unary(b, IR_OP(SNegate), x));
    default:
        return pass_expand_clamp(pass, inst);
    }
}

const struct pass pass_int_builtins_expand = {
    .name = "int-builtins-expand",
    .summary = "Computes bit scans with shifts, and integer clamp and abs with min and max.",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(FindUMsb), IR_GLSL(FindSMsb), IR_GLSL(FindILsb), IR_GLSL(SAbs),
                 IR_GLSL(SClamp), IR_GLSL(UClamp)},
    .rewrite = rewrite_builtin,
};
