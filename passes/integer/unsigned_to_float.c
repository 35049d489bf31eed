/* DXVK finds that older NVIDIA compilers mishandle OpConvertUToF, and widens its operand. That
 * would need Int64, so this converts pieces of 16 bits, for which the signed conversion serves. */
#include "passes/pass.h"

static ir_id convert_piece(struct ir_builder *b, enum ir_scalar scalar, ir_id piece)
{
    return ir_build(b, IR_OP(ConvertSToF), ir_type_like(b, scalar, piece), IR_LIST(piece));
}

/* high * 65536 + low. Only the sum rounds, so the result is the conversion's own. */
static ir_id convert_word(struct ir_builder *b, enum ir_scalar scalar, ir_id word)
{
    ir_id high = convert_piece(b, scalar, ir_with_bits(b, IR_OP(ShiftRightLogical), word, 16));
    ir_id low = convert_piece(b, scalar, ir_with_bits(b, IR_OP(BitwiseAnd), word, 0xFFFF));

    b->exact = true;
    return ir_add(b, ir_with_number(b, IR_OP(FMul), high, 65536), low);
}

static ir_id rewrite_convert(struct pass_context *pass, const struct ir_inst *convert)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, convert, 0);
    enum ir_scalar from = pass_operand_scalar(pass, convert), to = ir_scalar_of(b, convert->type);

    if (!ir_is_integer(from) || ir_width(from) > 32 || !ir_is_float(to))
        return PASS_KEEP;
    if (ir_width(from) < 32) {
        ir_id word = ir_build(b, IR_OP(UConvert), ir_type_like(b, IR_U32, value), IR_LIST(value));
        return convert_piece(b, to, word);
    }

    /* f16 cannot hold 65536, so its sum is made in f32. Nothing is rounded twice: a number that
     * f32 has to round overflows f16 anyway. */
    return ir_convert(b, to, convert_word(b, to == IR_F16 ? IR_F32 : to, value));
}

const struct pass pass_unsigned_to_float = {
    .name = "unsigned-to-float",
    .summary = "Converts an unsigned integer of up to 32 bits to a float in 16-bit pieces.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(ConvertUToF)},
    .rewrite = rewrite_convert,
};
