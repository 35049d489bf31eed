/* Arm's compiler mishandles the packing of four normalised bytes. https://crbug.com/379551588 */
#include "passes/pass.h"

static double scale_of(bool is_signed)
{
    return is_signed ? 127 : 255;
}

/* byte = floor(0.5 + scale * clamp(x)) */
static ir_id pack(struct ir_builder *b, ir_id vector, bool is_signed)
{
    ir_id low = ir_number_like(b, vector, is_signed ? -1 : 0);
    ir_id clamped = ir_ternary(b, IR_GLSL(NClamp), vector, low, ir_number_like(b, vector, 1));
    ir_id scaled = ir_with_number(b, IR_OP(FMul), clamped, scale_of(is_signed));
    ir_id rounded = ir_unary(b, IR_GLSL(Floor), ir_with_number(b, IR_OP(FAdd), scaled, 0.5));
    ir_id bytes = ir_build(b, IR_OP(ConvertFToS), ir_type(b, IR_U32, 4), IR_LIST(rounded));

    if (is_signed)
        bytes = ir_with_bits(b, IR_OP(BitwiseAnd), bytes, 0xFF);
    bytes = ir_binary(b, IR_OP(ShiftLeftLogical), bytes, ir_u32_vector(b, IR_LIST(0, 8, 16, 24)));
    ir_id word = ir_extract(b, bytes, 0);
    for (uint32_t i = 1; i < 4; i++)
        word = ir_or(b, word, ir_extract(b, bytes, i));
    return word;
}

/* x = max(byte / scale, -1). Each byte is shifted to the top, so that the shift back extends its
 * sign. */
static ir_id unpack(struct ir_builder *b, ir_id word, bool is_signed)
{
    ir_id words = ir_splat(b, word, 4);
    ir_id at_top =
        ir_binary(b, IR_OP(ShiftLeftLogical), words, ir_u32_vector(b, IR_LIST(24, 16, 8, 0)));
    ir_op shift_down = is_signed ? IR_OP(ShiftRightArithmetic) : IR_OP(ShiftRightLogical);
    ir_id bytes = ir_with_bits(b, shift_down, at_top, 24);
    ir_id floats = ir_build(b, IR_OP(ConvertSToF), ir_type(b, IR_F32, 4), IR_LIST(bytes));
    ir_id scaled = ir_with_number(b, IR_OP(FDiv), floats, scale_of(is_signed));

    return is_signed ? ir_with_number(b, IR_GLSL(FMax), scaled, -1) : scaled;
}

static ir_id rewrite_packing(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    ir_id operand = ir_argument(b, inst, 0);

    if (ir_width(pass_operand_scalar(pass, inst)) != 32)
        return PASS_KEEP;
    if (inst->op == IR_GLSL(PackSnorm4x8) || inst->op == IR_GLSL(PackUnorm4x8))
        return pack(b, operand, inst->op == IR_GLSL(PackSnorm4x8));
    return unpack(b, operand, inst->op == IR_GLSL(UnpackSnorm4x8));
}

const struct pass pass_pack_unpack_4x8_norm = {
    .name = "pack-unpack-4x8-norm",
    .summary = "Packs and unpacks four normalised bytes with arithmetic and shifts.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(PackSnorm4x8), IR_GLSL(PackUnorm4x8), IR_GLSL(UnpackSnorm4x8),
                 IR_GLSL(UnpackUnorm4x8)},
    .rewrite = rewrite_packing,
};
