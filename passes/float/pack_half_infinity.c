/* SwiftShader's PackHalf2x16 turns infinity, and whatever is too large for 16 bits, into NaN. */
#include "ir/analysis/reach.h"
#include "passes/pass.h"

#define LEAST_OVERFLOW 65520 /* halfway from the largest 16-bit float to 2^16 */
#define LOW_MAGNITUDE UINT32_C(0x00007FFF)
#define HIGH_MAGNITUDE UINT32_C(0x7FFF0000)
#define TWO_INFINITIES UINT32_C(0x7C007C00)

/* The magnitude bits of the halves that overflow. */
static ir_id overflow_mask(struct ir_builder *b, ir_id pair)
{
    ir_id magnitudes = ir_unary(b, IR_GLSL(FAbs), pair);
    ir_id overflows = ir_with_number(b, IR_OP(FOrdGreaterThanEqual), magnitudes, LEAST_OVERFLOW);
    ir_id fields = ir_u32_vector(b, IR_LIST(LOW_MAGNITUDE, HIGH_MAGNITUDE));
    ir_id masks = ir_select(b, overflows, fields, ir_constant_like(b, fields, 0));
    ir_id low = ir_extract(b, masks, 0);

    return ir_or(b, low, ir_extract(b, masks, 1));
}

static ir_id rewrite_pack(struct pass_context *pass, const struct ir_inst *pack)
{
    struct ir_builder *b = pass->builder;
    ir_id pair = ir_argument(b, pack, 0);

    /* A shader that rounds toward zero expects the largest finite value. */
    if (pass_operand_scalar(pass, pack) != IR_F32 ||
        ir_float_controls_of(b->module, pack).round_to_zero & PASS_WIDTH_16)
        return PASS_KEEP;
    ir_id packed = ir_build(b, pack->op, pack->type, IR_LIST(pair));
    ir_id mask = overflow_mask(b, pair);
    ir_id kept = ir_and(b, packed, ir_not(b, mask));
    return ir_or(b, kept, ir_with_bits(b, IR_OP(BitwiseAnd), mask, TWO_INFINITIES));
}

const struct pass pass_pack_half_infinity = {
    .name = "pack-half-infinity",
    .summary = "Packs a float that is too large for 16 bits as infinity.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(PackHalf2x16)},
    .rewrite = rewrite_pack,
};
