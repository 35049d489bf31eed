/* Without maintenance8, Vulkan leaves OpSRem and OpSMod undefined for negative operands. NVIDIA
 * then reads them as unsigned, and lavapipe 22.3 takes one for the other.
 * https://github.com/gfx-rs/wgpu/issues/8191 */
#include "ir/builder/guards.h"
#include "passes/pass.h"

static ir_id with_sign_of_divisor(struct ir_builder *b, ir_id remainder, ir_id divisor)
{
    ir_id signs_differ = ir_with_bits(b, IR_OP(SLessThan), ir_xor(b, remainder, divisor), 0);
    ir_id is_wrong = ir_and(b, signs_differ, ir_with_bits(b, IR_OP(INotEqual), remainder, 0));

    return ir_select(b, is_wrong, ir_add(b, remainder, divisor), remainder);
}

static bool is_positive_power_of_two(uint64_t bits, unsigned width)
{
    return bits && !(bits & (bits - 1)) && !(bits >> (width - 1));
}

static ir_id rewrite_remainder(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    ir_id dividend = ir_argument(b, inst, 0), divisor = ir_argument(b, inst, 1);
    enum ir_scalar scalar = pass_operand_scalar(pass, inst);
    uint64_t bits;

    if (!ir_is_integer(scalar))
        return PASS_KEEP;
    /* Unity indexes matrices by i % 4, where a division costs NVIDIA up to a tenth of a shader. */
    if (inst->op == IR_OP(SMod) && ir_read_splat(b, divisor, &bits) &&
        is_positive_power_of_two(bits, ir_width(scalar)))
        return ir_with_bits(b, IR_OP(BitwiseAnd), dividend, bits - 1);
    ir_id remainder = ir_signed_remainder(b, dividend, divisor);
    return inst->op == IR_OP(SMod) ? with_sign_of_divisor(b, remainder, divisor) : remainder;
}

const struct pass pass_signed_remainder = {
    .name = "signed-remainder",
    .summary = "Computes signed remainders by division or a mask, which defines them for negative "
               "operands.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(SRem), IR_OP(SMod)},
    .rewrite = rewrite_remainder,
};
