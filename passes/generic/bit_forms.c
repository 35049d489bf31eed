/* The forms of instructions that rearrange bits, where the steps depend on the widths. */
#include "ir/analysis/reach.h"
#include "passes/generic/forms.h"
#include "passes/shared/f16_pairs.h"

/* An integer's low bits, or all of them and zeros, without a bitcast. */
static ir_id resize(struct ir_builder *b, ir_id value, unsigned width)
{
    return ir_build(b, IR_OP(UConvert), ir_type(b, ir_integer(width, false), 1), IR_LIST(value));
}

/* Component `index` of the integers, read at another width. Lower components hold lower bits. */
static ir_id regroup(struct ir_builder *b, ir_id integers, unsigned width, uint32_t index)
{
    unsigned from = ir_width(ir_scalar_of(b, integers)), offset = index * width;

    if (from > width) {
        ir_id whole = ir_extract(b, integers, offset / from);
        return resize(b, ir_with_bits(b, IR_OP(ShiftRightLogical), whole, offset % from), width);
    }
    ir_id whole = resize(b, ir_extract(b, integers, offset / from), width);
    for (unsigned shift = from; shift < width; shift += from) {
        ir_id part = resize(b, ir_extract(b, integers, (offset + shift) / from), width);
        whole = ir_or(b, whole, ir_with_bits(b, IR_OP(ShiftLeftLogical), part, shift));
    }
    return whole;
}

/* Only between integers: nothing else shows all the bits of a float. */
ir_id form_of_bitcast(struct pass_context *pass, const struct ir_inst *bitcast)
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar from = pass_operand_scalar(pass, bitcast), to = ir_scalar_of(b, bitcast->type);
    ir_id value = bitcast->arguments[0], components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, bitcast->type);

    if (!ir_is_integer(from) || !ir_is_integer(to))
        return PASS_KEEP;
    if (ir_width(from) != ir_width(to)) {
        for (uint32_t i = 0; i < count; i++)
            components[i] = regroup(b, value, ir_width(to), i);
        value = ir_vector(b, ir_list(components, count));
    }
    /* A sum may differ from its operands in signedness. */
    return ir_build(b, IR_OP(IAdd), bitcast->type, IR_LIST(value, ir_constant_like(b, value, 0)));
}

/* Swaps the halves, then the halves of each half, and so on. */
ir_id form_of_bit_reverse(struct pass_context *pass, const struct ir_inst *reverse)
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar scalar = pass_operand_scalar(pass, reverse);
    ir_id value = reverse->arguments[0];
    uint64_t lows = ir_all_bits(scalar);

    if (!ir_is_integer(scalar))
        return PASS_KEEP;
    for (unsigned half = ir_width(scalar) / 2; half; half /= 2) {
        lows ^= lows << half;
        ir_id low = ir_with_bits(b, IR_OP(BitwiseAnd), value, lows);
        ir_id raised = ir_with_bits(b, IR_OP(ShiftLeftLogical), low, half);
        ir_id lowered = ir_with_bits(b, IR_OP(ShiftRightLogical), value, half);

        value = ir_or(b, raised, ir_with_bits(b, IR_OP(BitwiseAnd), lowered, lows));
    }
    return value;
}

static ir_id widen_half(struct ir_builder *b, ir_id half)
{
    ir_id word = pass_pack_f16(b, half);
    return ir_extract(b, ir_build(b, IR_GLSL(UnpackHalf2x16), ir_type(b, IR_F32, 2), IR_LIST(word)),
                      0);
}

static ir_id narrow_to_half(struct ir_builder *b, ir_id value)
{
    ir_id pair = ir_splat(b, value, 2);
    return pass_unpack_f16(
        b, ir_build(b, IR_GLSL(PackHalf2x16), ir_type(b, IR_U32, 1), IR_LIST(pair)), 1);
}

/* The packing obeys no rounding mode, so it cannot narrow where an entry point sets one. */
ir_id form_of_half_conversion(struct pass_context *pass, const struct ir_inst *convert)
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar from = pass_operand_scalar(pass, convert), to = ir_scalar_of(b, convert->type);
    struct ir_reach modes = ir_float_controls_of(b->module, convert);
    bool widens = from == IR_F16 && to == IR_F32;
    bool narrows = from == IR_F32 && to == IR_F16 &&
                   !((modes.round_to_even | modes.round_to_zero) & PASS_WIDTH_16);
    ir_id components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, convert->type);

    if (!widens && !narrows)
        return PASS_KEEP;
    for (uint32_t i = 0; i < count; i++) {
        ir_id component = ir_extract(b, convert->arguments[0], i);
        components[i] = widens ? widen_half(b, component) : narrow_to_half(b, component);
    }
    return ir_vector(b, ir_list(components, count));
}

/* Component `index` of a vector, or that byte of a packed word, extended to the result's width. */
static ir_id factor(struct ir_builder *b, ir_id operand, uint32_t index, bool is_signed,
                    enum ir_scalar result)
{
    if (ir_components(b, operand) > 1) {
        operand = ir_extract(b, operand, index);
    } else {
        ir_id offset = ir_u32(b, 8 * index);
        operand = ir_ternary(b, is_signed ? IR_OP(BitFieldSExtract) : IR_OP(BitFieldUExtract),
                             operand, offset, ir_u32(b, 8));
    }
    enum ir_scalar own = ir_integer(ir_width(ir_scalar_of(b, operand)), is_signed);
    return ir_convert(b, result, ir_bitcast(b, own, operand));
}

ir_id form_of_integer_dot(struct pass_context *pass, const struct ir_inst *dot)
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar result = ir_scalar_of(b, dot->type);
    ir_id x = dot->arguments[0], y = dot->arguments[1], sum = 0;
    uint32_t count = ir_components(b, x) > 1 ? ir_components(b, x) : 4;

    if (!ir_is_integer(ir_scalar_of(b, x)) || !ir_is_integer(ir_scalar_of(b, y)) ||
        !ir_is_integer(result))
        return PASS_KEEP;
    for (uint32_t i = 0; i < count; i++) {
        ir_id left = factor(b, x, i, dot->op != IR_OP(UDot), result);
        ir_id term = ir_multiply(b, left, factor(b, y, i, dot->op == IR_OP(SDot), result));

        sum = i ? ir_add(b, sum, term) : term;
    }
    return sum;
}
