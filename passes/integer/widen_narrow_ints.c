/* NVIDIA 580 loses the sign of 8-bit and 16-bit integers: a maximum with zero compares wrongly, and
 * a negation that wraps counts as positive. So every operation that reads a sign is widened. */
#include "passes/shared/widen.h"

static ir_id rewrite_conversion(struct ir_builder *b, const struct ir_inst *conversion)
{
    ir_id value = ir_argument(b, conversion, 0);
    enum ir_scalar from = ir_scalar_of(b, value), to = ir_scalar_of(b, conversion->type);

    if (!ir_is_integer(from) || !pass_is_narrow(from) || ir_width(to) <= ir_width(from))
        return PASS_KEEP;
    ir_id extended = pass_extend_sign(b, value);
    return ir_width(to) == 32 ? ir_bitcast(b, to, extended)
                              : ir_build(b, IR_OP(SConvert), conversion->type, IR_LIST(extended));
}

static ir_id rewrite_multiplication(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id x = ir_argument(b, inst, 0), y = ir_argument(b, inst, 1);
    enum ir_scalar scalar = ir_scalar_of(b, x);

    if (!ir_is_integer(scalar) || !pass_is_narrow(scalar) || ir_scalar_of(b, y) != scalar)
        return PASS_KEEP;
    x = pass_extend_sign(b, x);

    ir_id product = ir_multiply(b, x, pass_extend_sign(b, y));
    ir_id low = ir_convert(b, scalar, product);
    ir_id high =
        ir_convert(b, scalar, ir_with_bits(b, IR_OP(ShiftRightLogical), product, ir_width(scalar)));
    return ir_build(b, IR_OP(CompositeConstruct), inst->type, IR_LIST(low, high));
}

static ir_id rewrite_signed(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;

    if (inst->op == IR_OP(SConvert))
        return rewrite_conversion(b, inst);
    if (inst->op == IR_OP(SMulExtended))
        return rewrite_multiplication(b, inst);

    /* A shift's count has a width of its own, and no sign. */
    bool is_shift = inst->op == IR_OP(ShiftRightArithmetic);

    return pass_widen(b, inst, 0, is_shift ? 1 : inst->argument_count);
}

const struct pass pass_widen_narrow_ints = {
    .name = "widen-narrow-ints",
    .summary = "Computes signed operations on 8-bit and 16-bit integers in 32 bits.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(SDiv), IR_OP(SRem), IR_OP(SMod), IR_OP(SMulExtended),
                 IR_OP(ShiftRightArithmetic), IR_OP(SLessThan), IR_OP(SLessThanEqual),
                 IR_OP(SGreaterThan), IR_OP(SGreaterThanEqual), IR_OP(SConvert), IR_OP(ConvertSToF),
                 IR_GLSL(SAbs), IR_GLSL(SSign), IR_GLSL(SMin), IR_GLSL(SMax), IR_GLSL(SClamp)},
    .capabilities = {SpvCapabilityInt8, SpvCapabilityInt16},
    .rewrite = rewrite_signed,
};
