/* The builtins that count, move and pack bits, where SPIR-V has no instruction with their meaning.
 */
#include "wgsl/lower/lowering.h"

#include "ir/builder/guards.h"
#include "ir/preamble.h"

/* FindUMsb here, and FindILsb in the next function, give -1 if no bit is set. */
ir_id lower_leading_zeros(struct lowering *l, const struct operation *o)
{
    ir_id highest = ir_unary(&l->b, o->op, o->operands[0]);
    return ir_subtract(&l->b, ir_constant_like(&l->b, highest, 31), highest);
}

ir_id lower_trailing_zeros(struct lowering *l, const struct operation *o)
{
    return ir_with_bits(&l->b, IR_GLSL(UMin), ir_unary(&l->b, o->op, o->operands[0]), 32);
}

ir_id lower_bit_field(struct lowering *l, const struct operation *o)
{
    uint32_t count = o->call->count;
    struct operation clamped = *o;

    ir_clamp_bitfield(&l->b, o->operands[0], &clamped.operands[count - 2],
                      &clamped.operands[count - 1]);
    return ir_build(&l->b, o->op, o->type, ir_list(clamped.operands, count));
}

/* Shifts each byte to the top of a word and back down, which extends it with its sign or with
 * zeros. */
static ir_id unpack(struct ir_builder *b, enum wgsl_scalar scalar, ir_id word)
{
    ir_id words = ir_splat(b, ir_bitcast(b, lower_scalar(scalar), word), 4);
    ir_id raised =
        ir_binary(b, IR_OP(ShiftLeftLogical), words, ir_u32_vector(b, IR_LIST(24, 16, 8, 0)));

    return ir_with_bits(
        b, scalar == WGSL_I32 ? IR_OP(ShiftRightArithmetic) : IR_OP(ShiftRightLogical), raised, 24);
}

ir_id lower_unpack_bytes(struct lowering *l, const struct operation *o)
{
    return unpack(&l->b, o->call->type->scalar, o->operands[0]);
}

ir_id lower_pack_bytes(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    ir_id numbers = o->operands[0];

    if (o->call->overload->clamps && o->call->operands[0]->type->scalar == WGSL_I32) {
        ir_id least = ir_number_like(b, numbers, INT8_MIN);
        numbers =
            ir_ternary(b, IR_GLSL(SClamp), numbers, least, ir_number_like(b, numbers, INT8_MAX));
    } else if (o->call->overload->clamps) {
        numbers = ir_with_bits(b, IR_GLSL(UMin), numbers, UINT8_MAX);
    }

    ir_id bytes = ir_with_bits(b, IR_OP(BitwiseAnd), ir_bitcast(b, IR_U32, numbers), UINT8_MAX);
    ir_id placed =
        ir_binary(b, IR_OP(ShiftLeftLogical), bytes, ir_u32_vector(b, IR_LIST(0, 8, 16, 24)));
    ir_id word = ir_extract(b, placed, 0);
    for (uint32_t i = 1; i < 4; i++)
        word = ir_or(b, word, ir_extract(b, placed, i));
    return word;
}

ir_id lower_packed_dot(struct lowering *l, const struct operation *o)
{
    enum wgsl_scalar scalar = o->call->type->scalar;

    if (!ir_target_has(l->target, IR_FEATURE_INTEGER_DOT_PRODUCT)) {
        ir_id left = unpack(&l->b, scalar, o->operands[0]);
        return lower_integer_dot(&l->b, left, unpack(&l->b, scalar, o->operands[1]));
    }
    lower_require(l, IR_FEATURE_INTEGER_DOT_PRODUCT, "a packed dot product");
    ir_add_capability(l->ir, SpvCapabilityDotProductInput4x8BitPackedKHR);
    return ir_build(
        &l->b, scalar == WGSL_I32 ? IR_OP(SDotKHR) : IR_OP(UDotKHR), o->type,
        IR_LIST(o->operands[0], o->operands[1], SpvPackedVectorFormatPackedVectorFormat4x8BitKHR));
}
