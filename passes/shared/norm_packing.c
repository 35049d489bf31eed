#include "passes/shared/norm_packing.h"

static const struct packing {
    ir_op pack, unpack;
    uint32_t count;
    bool is_signed;
    double scale;
} packings[] = {
    {IR_GLSL(PackSnorm4x8), IR_GLSL(UnpackSnorm4x8), 4, true, 127},
    {IR_GLSL(PackUnorm4x8), IR_GLSL(UnpackUnorm4x8), 4, false, 255},
    {IR_GLSL(PackSnorm2x16), IR_GLSL(UnpackSnorm2x16), 2, true, 32767},
    {IR_GLSL(PackUnorm2x16), IR_GLSL(UnpackUnorm2x16), 2, false, 65535},
};

/* field = floor(0.5 + scale * clamp(x)) */
static ir_id pack(struct ir_builder *b, ir_id vector, const struct packing *packing)
{
    uint32_t count = packing->count, width = 32 / count;
    const uint32_t offsets[] = {0, width, 2 * width, 3 * width};
    ir_id low = ir_number_like(b, vector, packing->is_signed ? -1 : 0);
    ir_id clamped = ir_ternary(b, IR_GLSL(NClamp), vector, low, ir_number_like(b, vector, 1));
    ir_id scaled = ir_with_number(b, IR_OP(FMul), clamped, packing->scale);
    ir_id rounded = ir_unary(b, IR_GLSL(Floor), ir_with_number(b, IR_OP(FAdd), scaled, 0.5));
    ir_id fields = ir_build(b, IR_OP(ConvertFToS), ir_type(b, IR_U32, count), IR_LIST(rounded));

    if (packing->is_signed)
        fields = ir_with_bits(b, IR_OP(BitwiseAnd), fields, (UINT32_C(1) << width) - 1);
    fields =
        ir_binary(b, IR_OP(ShiftLeftLogical), fields, ir_u32_vector(b, ir_list(offsets, count)));
    ir_id word = ir_extract(b, fields, 0);
    for (uint32_t i = 1; i < count; i++)
        word = ir_or(b, word, ir_extract(b, fields, i));
    return word;
}

/* x = max(field / scale, -1). Each field is shifted to the top, so that the shift back extends its
 * sign. */
static ir_id unpack(struct ir_builder *b, ir_id word, const struct packing *packing)
{
    uint32_t count = packing->count, width = 32 / count;
    const uint32_t gaps[] = {32 - width, 32 - 2 * width, width, 0};
    ir_id words = ir_splat(b, word, count);
    ir_id at_top =
        ir_binary(b, IR_OP(ShiftLeftLogical), words, ir_u32_vector(b, ir_list(gaps, count)));
    ir_op shift_down = packing->is_signed ? IR_OP(ShiftRightArithmetic) : IR_OP(ShiftRightLogical);
    ir_id fields = ir_with_bits(b, shift_down, at_top, 32 - width);
    ir_id floats = ir_build(b, IR_OP(ConvertSToF), ir_type(b, IR_F32, count), IR_LIST(fields));
    ir_id scaled = ir_with_number(b, IR_OP(FDiv), floats, packing->scale);

    return packing->is_signed ? ir_with_number(b, IR_GLSL(FMax), scaled, -1) : scaled;
}

ir_id pass_expand_norm_packing(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    const struct packing *packing = packings;
    ir_id operand = ir_argument(b, inst, 0);

    if (ir_width(pass_operand_scalar(pass, inst)) != 32)
        return PASS_KEEP;
    while (packing->pack != inst->op && packing->unpack != inst->op)
        packing++;
    return inst->op == packing->pack ? pack(b, operand, packing) : unpack(b, operand, packing);
}
