#include "passes/interface/f16_io/widening.h"

#include "ir/analysis/reach.h"
#include "ir/decorations.h"
#include "passes/replace.h"

/* An f32 with the precision and range of an f16. */
static ir_id quantize(struct ir_builder *b, ir_id value)
{
    /* OpQuantizeToF16 flushes denormals, so under DenormPreserve the value keeps all 32 bits. */
    if (ir_float_controls_of(b->module, b->cursor).preserve_denormals & 16)
        return value;
    return ir_unary(b, IR_OP(QuantizeToF16), value);
}

static ir_id round_toward_zero(struct ir_builder *b, ir_id value)
{
    enum { F16_PRECISION_BITS = ~0x1FFF, F16_LARGEST = 65504 };
    ir_id bits = ir_with_bits(b, IR_OP(BitwiseAnd), ir_bitcast(b, IR_U32, value),
                              (uint32_t)F16_PRECISION_BITS);
    ir_id cut = ir_bitcast(b, IR_F32, bits);
    ir_id lowest = ir_number_like(b, value, -F16_LARGEST);
    ir_id limited =
        ir_ternary(b, IR_GLSL(FClamp), cut, lowest, ir_number_like(b, value, F16_LARGEST));
    ir_id is_infinite = ir_unary(b, IR_OP(IsInf), value);

    return ir_select(b, ir_or(b, is_infinite, ir_unary(b, IR_OP(IsNan), value)), value, limited);
}

/* The low 16 bits of a 32-bit integer, extended. */
static ir_id extend(struct ir_builder *b, ir_id value, bool is_signed)
{
    if (!is_signed)
        return ir_with_bits(b, IR_OP(BitwiseAnd), value, UINT16_MAX);
    ir_id offset = ir_u32(b, 0);
    return ir_ternary(b, IR_OP(BitFieldSExtract), value, offset, ir_u32(b, 16));
}

/* What `conversion` does, to another value and into another type. */
static ir_id convert_like(struct ir_builder *b, const struct ir_inst *conversion, ir_id type,
                          ir_id value)
{
    enum ir_scalar from = ir_scalar_of(b, value), to = ir_scalar_of(b, type);

    if (conversion->op == IR_OP(FConvert))
        return ir_type_of(b, value)->result == type
                   ? value
                   : ir_build(b, conversion->op, type, IR_LIST(value));
    if (ir_width(to) <= ir_width(from))
        return ir_convert(b, to, value);
    enum ir_scalar extended = ir_integer(ir_width(to), conversion->op == IR_OP(SConvert));
    return ir_bitcast(
        b, to, ir_build(b, conversion->op, ir_type_like(b, extended, value), IR_LIST(value)));
}

/* The result of a conversion to 16 bits, made from its operand and held in 32. */
static ir_id widen_conversion(struct widening *w, const struct ir_inst *conversion)
{
    struct ir_builder *b = w->b;
    ir_id value = convert_like(b, conversion, wide_type(&w->types, conversion->type),
                               conversion->arguments[0]);
    enum ir_scalar scalar = ir_scalar_of(b, value);

    if (scalar != IR_F32)
        return extend(b, value, ir_is_signed(scalar));
    const struct ir_decoration *rounding =
        ir_find_decoration(b->module, conversion->result, SpvDecorationFPRoundingMode);
    bool truncates = rounding ? ir_decoration_value(b->module, rounding) == SpvFPRoundingModeRTZ
                              : ir_float_controls_of(b->module, conversion).round_to_zero & 16;
    return quantize(b, truncates ? round_toward_zero(b, value) : value);
}

static ir_id column_pointer(struct ir_builder *b, ir_id matrix, uint32_t column)
{
    return ir_access(b, matrix, IR_LIST(ir_u32(b, column)));
}

/* The memory operands of a load or store of a whole matrix, as they hold for a column. */
static struct ir_list column_operands(struct ir_builder *b, const struct ir_inst *access,
                                      uint32_t first)
{
    struct ir_list operands = ir_join(b->module, ir_arguments_from(access, first), IR_NONE);

    if (operands.count > 1 && operands.words[0] & SpvMemoryAccessAlignedMask)
        ((uint32_t *)operands.words)[1] = sizeof(uint16_t);
    return operands;
}

/* Without Float16 no instruction may extract a column from a 16-bit matrix, so the columns are
 * loaded one by one, at the place of the original load. */
static ir_id load_by_columns(struct widening *w, const struct ir_inst *load)
{
    struct ir_builder there = ir_builder_for(w->b->module), *b = &there;
    uint32_t count = ir_element_count(b, load->type);
    ir_id *columns = job_allocate(b->job, count, sizeof *columns);

    ir_place_before(b, load);
    for (uint32_t i = 0; i < count; i++) {
        ir_id pointer = column_pointer(b, load->arguments[0], i);
        struct ir_list arguments =
            ir_join(b->module, IR_LIST(pointer), column_operands(b, load, 1));
        columns[i] =
            ir_convert(b, IR_F32, ir_build(b, IR_OP(Load), ir_pointee(b, pointer), arguments));
    }
    return ir_build(b, IR_OP(CompositeConstruct), wide_type(&w->types, load->type),
                    ir_list(columns, count));
}

static const struct ir_inst *origin_of(const struct widening *w, ir_id value)
{
    const struct ir_inst *inst = ir_def(w->b->module, value);

    /* The count ends a malformed cycle of copies. */
    for (uint32_t left = w->b->module->bound; inst->op == IR_OP(CopyObject) && left; left--)
        inst = ir_def(w->b->module, inst->arguments[0]);
    return inst;
}

static ir_id read_from_interface(const struct widening *w, const struct ir_inst *origin)
{
    return (ir_id)map_get(&w->wide_values, origin->result).number;
}

ir_id wide_value(struct widening *w, ir_id value)
{
    struct ir_builder *b = w->b;
    const struct ir_inst *origin = origin_of(w, value);
    ir_id read = read_from_interface(w, origin);
    bool storage_only = is_storage_only(w, value);
    enum ir_scalar scalar = ir_scalar_of(b, value);

    if (storage_only && read && scalar != IR_OTHER)
        return ir_is_float(scalar) ? quantize(b, read) : extend(b, read, ir_is_signed(scalar));
    if (storage_only && read)
        return read;
    /* A conversion with a rounding mode may be used only by 16-bit stores. */
    if (is_conversion(origin) && (storage_only || ir_find_decoration(b->module, origin->result,
                                                                     SpvDecorationFPRoundingMode)))
        return widen_conversion(w, origin);
    if (storage_only && scalar == IR_OTHER && origin->op == IR_OP(Load))
        return load_by_columns(w, origin);
    return wide_convert(&w->types, wide_type(&w->types, ir_type_of(b, value)->result), value);
}

void bypass_narrow_operand(struct widening *w, const struct ir_inst *conversion)
{
    struct ir_builder *b = w->b;
    const struct ir_inst *above = conversion->previous;
    ir_id operand = conversion->arguments[0];

    if (!is_storage_only(w, operand) || !is_conversion(origin_of(w, operand)))
        return;
    ir_id value = wide_value(w, operand);
    bool extends_sign = conversion->op == IR_OP(SConvert);
    if (conversion->op != IR_OP(FConvert) && extends_sign != ir_is_signed(ir_scalar_of(b, operand)))
        value = extend(b, value, extends_sign);
    pass_replace(b, above, conversion, convert_like(b, conversion, conversion->type, value));
}

void store_by_columns(struct widening *w, const struct ir_inst *store)
{
    struct ir_builder *b = w->b;
    ir_id matrix = read_from_interface(w, origin_of(w, store->arguments[1]));

    if (!matrix || ir_type_of(b, matrix)->op != IR_OP(TypeMatrix) ||
        !is_storage_only(w, store->arguments[1]))
        return;
    for (uint32_t i = 0; i < ir_element_count(b, matrix); i++) {
        ir_id pointer = column_pointer(b, store->arguments[0], i);
        ir_id column = ir_convert(b, IR_F16, ir_extract(b, matrix, i));
        ir_build(b, IR_OP(Store), 0,
                 ir_join(b->module, IR_LIST(pointer, column), column_operands(b, store, 2)));
    }
    ir_remove(b->module, store);
}
