/* The builder's arithmetic, conversions and composites. */
#include "ir/builder/builder.h"

static bool is_between(ir_op op, ir_op first, ir_op last)
{
    return op >= first && op <= last;
}

bool ir_is_float_arithmetic(const struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_inst *type = ir_def(b->module, inst->type);

    return (is_between(inst->op, IR_OP(SNegate), IR_OP(Dot)) || ir_op_is_glsl(inst->op)) &&
           (ir_is_float(ir_plain_type(b->module, type) % IR_SCALAR_LIMIT) ||
            type->op == IR_OP(TypeMatrix));
}

static ir_id result_type(struct ir_builder *b, ir_op op, ir_id operand)
{
    if (op == IR_OP(Any) || op == IR_OP(All) || op == IR_OP(Dot) || op == IR_GLSL(Length) ||
        op == IR_GLSL(Distance))
        return ir_type(b, ir_scalar_of(b, operand), 1);
    if (is_between(op, IR_OP(IsNan), IR_OP(Unordered)) ||
        is_between(op, IR_OP(IEqual), IR_OP(FUnordGreaterThanEqual)))
        return ir_type_like(b, IR_BOOL, operand);

    ir_id type = ir_def(b->module, operand)->type;
    if (!type)
        job_fail(b->job, FAILURE_UNSUPPORTED, "the type of %%%u is unknown", operand);
    return type;
}

ir_id ir_unary(struct ir_builder *b, ir_op op, ir_id x)
{
    return ir_build(b, op, result_type(b, op, x), IR_LIST(x));
}

ir_id ir_binary(struct ir_builder *b, ir_op op, ir_id x, ir_id y)
{
    return ir_build(b, op, result_type(b, op, x), IR_LIST(x, y));
}

ir_id ir_ternary(struct ir_builder *b, ir_op op, ir_id x, ir_id y, ir_id z)
{
    return ir_build(b, op, result_type(b, op, x), IR_LIST(x, y, z));
}

ir_id ir_with_number(struct ir_builder *b, ir_op op, ir_id x, double number)
{
    return ir_binary(b, op, x, ir_number_like(b, x, number));
}

ir_id ir_with_bits(struct ir_builder *b, ir_op op, ir_id x, uint64_t bits)
{
    return ir_binary(b, op, x, ir_constant_like(b, x, bits));
}

static ir_op for_integers_else(const struct ir_builder *b, ir_id x, ir_op for_integers,
                               ir_op otherwise)
{
    return ir_is_integer(ir_scalar_of(b, x)) ? for_integers : otherwise;
}

ir_id ir_add(struct ir_builder *b, ir_id x, ir_id y)
{
    return ir_binary(b, for_integers_else(b, x, IR_OP(IAdd), IR_OP(FAdd)), x, y);
}

ir_id ir_subtract(struct ir_builder *b, ir_id x, ir_id y)
{
    return ir_binary(b, for_integers_else(b, x, IR_OP(ISub), IR_OP(FSub)), x, y);
}

ir_id ir_multiply(struct ir_builder *b, ir_id x, ir_id y)
{
    return ir_binary(b, for_integers_else(b, x, IR_OP(IMul), IR_OP(FMul)), x, y);
}

ir_id ir_and(struct ir_builder *b, ir_id x, ir_id y)
{
    return ir_binary(b, for_integers_else(b, x, IR_OP(BitwiseAnd), IR_OP(LogicalAnd)), x, y);
}

ir_id ir_or(struct ir_builder *b, ir_id x, ir_id y)
{
    return ir_binary(b, for_integers_else(b, x, IR_OP(BitwiseOr), IR_OP(LogicalOr)), x, y);
}

ir_id ir_xor(struct ir_builder *b, ir_id x, ir_id y)
{
    return ir_binary(b, for_integers_else(b, x, IR_OP(BitwiseXor), IR_OP(LogicalNotEqual)), x, y);
}

ir_id ir_not(struct ir_builder *b, ir_id x)
{
    return ir_unary(b, for_integers_else(b, x, IR_OP(Not), IR_OP(LogicalNot)), x);
}

ir_id ir_select(struct ir_builder *b, ir_id condition, ir_id if_true, ir_id if_false)
{
    if (ir_components(b, condition) == 1)
        condition = ir_splat(b, condition, ir_components(b, if_true));
    return ir_build(b, IR_OP(Select), result_type(b, IR_OP(Select), if_true),
                    IR_LIST(condition, if_true, if_false));
}

ir_id ir_bitcast(struct ir_builder *b, enum ir_scalar scalar, ir_id value)
{
    enum ir_scalar from = ir_scalar_of(b, value);
    unsigned bits = ir_width(from) * ir_components(b, value), width = ir_width(scalar);

    if (from == scalar)
        return value;
    if (!bits || !width || bits % width || bits / width > IR_COMPONENT_LIMIT)
        job_fail(b->job, FAILURE_UNSUPPORTED, "%%%u cannot be cut into parts of %u bits", value,
                 width);
    return ir_build(b, IR_OP(Bitcast), ir_type(b, scalar, bits / width), IR_LIST(value));
}

/* SPIR-V 3.3.11, "Conversion Instructions". */
static ir_op conversion(enum ir_scalar from, enum ir_scalar to)
{
    if (ir_is_float(from) && ir_is_float(to))
        return IR_OP(FConvert);
    if (ir_is_float(from))
        return ir_is_signed(to) ? IR_OP(ConvertFToS) : IR_OP(ConvertFToU);
    if (ir_is_float(to))
        return ir_is_signed(from) ? IR_OP(ConvertSToF) : IR_OP(ConvertUToF);
    if (ir_width(from) == ir_width(to))
        return IR_OP(Bitcast);
    /* Narrowing is the same either way, and OpUConvert must give an unsigned type. */
    return ir_is_signed(from) || (ir_is_signed(to) && ir_width(to) < ir_width(from))
               ? IR_OP(SConvert)
               : IR_OP(UConvert);
}

ir_id ir_convert(struct ir_builder *b, enum ir_scalar scalar, ir_id value)
{
    enum ir_scalar from = ir_scalar_of(b, value);
    ir_op op = conversion(from, scalar);

    if (from == IR_OTHER)
        job_fail(b->job, FAILURE_UNSUPPORTED, "%%%u is no number that can be converted", value);
    if (from == scalar)
        return value;
    if (scalar == IR_BOOL)
        return ir_with_bits(b, ir_is_float(from) ? IR_OP(FUnordNotEqual) : IR_OP(INotEqual), value,
                            0);
    if (from == IR_BOOL) {
        ir_id type = ir_type_like(b, scalar, value);
        ir_id one = ir_number_like(b, type, 1);
        return ir_select(b, value, one, ir_number_like(b, type, 0));
    }
    enum ir_scalar first = op == IR_OP(UConvert) ? ir_integer(ir_width(scalar), false) : scalar;
    return ir_bitcast(b, scalar, ir_build(b, op, ir_type_like(b, first, value), IR_LIST(value)));
}

ir_id ir_extract(struct ir_builder *b, ir_id composite, uint32_t index)
{
    ir_id type = ir_element_type(b, composite, index);

    if (!type && !index && ir_scalar_of(b, composite) != IR_OTHER)
        return composite;
    if (!type)
        job_fail(b->job, FAILURE_UNSUPPORTED, "%%%u has no known element %u", composite, index);
    return ir_build(b, IR_OP(CompositeExtract), type, IR_LIST(composite, index));
}

ir_id ir_vector(struct ir_builder *b, struct ir_list parts)
{
    uint32_t components = 0;

    if (parts.count == 1)
        return parts.words[0];
    for (size_t i = 0; i < parts.count; i++)
        components += ir_components(b, parts.words[i]);
    return ir_build(b, IR_OP(CompositeConstruct),
                    ir_type(b, ir_scalar_of(b, parts.words[0]), components), parts);
}

ir_id ir_splat(struct ir_builder *b, ir_id scalar, uint32_t components)
{
    const ir_id parts[IR_COMPONENT_LIMIT] = {scalar, scalar, scalar, scalar};
    uint64_t bits;

    if (components > 1 && ir_read_constant(b, scalar, 0, &bits))
        return ir_constant_like(b, ir_type(b, ir_scalar_of(b, scalar), components), bits);
    return ir_vector(b, ir_list(parts, components));
}

ir_id ir_slice(struct ir_builder *b, ir_id vector, uint32_t first, uint32_t count)
{
    const uint32_t arguments[] = {vector, vector, first, first + 1, first + 2, first + 3};

    if (count == ir_components(b, vector))
        return vector;
    if (count == 1)
        return ir_extract(b, vector, first);
    return ir_build(b, IR_OP(VectorShuffle), ir_type(b, ir_scalar_of(b, vector), count),
                    ir_list(arguments, 2 + count));
}
