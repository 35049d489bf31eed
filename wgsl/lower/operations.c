/* Each kind of row has one function. Those for arithmetic are here. */
#include "wgsl/lower/lowering.h"

#include "ir/builder/guards.h"

static ir_id build(struct lowering *l, const struct operation *o, const ir_id *operands)
{
    return ir_build(&l->b, o->op, o->type, ir_list(operands, o->call->count));
}

static ir_id plain(struct lowering *l, const struct operation *o)
{
    return o->op ? build(l, o, o->operands) : o->operands[0];
}

/* An operand with as many components as the result. */
static ir_id widened(struct lowering *l, const struct operation *o, uint32_t index)
{
    return o->call->operands[index]->type->rows == o->call->type->rows
               ? o->operands[index]
               : ir_splat(&l->b, o->operands[index], o->call->type->rows);
}

static ir_id splat(struct lowering *l, const struct operation *o)
{
    ir_id operands[WGSL_MAX_PATTERNS];

    for (uint32_t i = 0; i < o->call->count; i++)
        operands[i] = widened(l, o, i);
    return build(l, o, operands);
}

static ir_id swapped(struct lowering *l, const struct operation *o)
{
    return build(l, o, (const ir_id[]){o->operands[1], o->operands[0]});
}

static ir_id by_column(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    ir_id columns[4];

    for (uint32_t i = 0; i < o->call->type->columns; i++) {
        ir_id left = ir_extract(b, o->operands[0], i);
        columns[i] = ir_binary(b, o->op, left, ir_extract(b, o->operands[1], i));
    }
    return ir_build(b, IR_OP(CompositeConstruct), o->type,
                    ir_list(columns, o->call->type->columns));
}

static ir_id scale(struct lowering *l, const struct operation *o)
{
    if (o->op != IR_OP(VectorTimesScalar))
        return splat(l, o);
    return o->call->operands[0]->type->rows > 1 ? plain(l, o) : swapped(l, o);
}

static bool is_non_negative(const struct lowering *l, const struct operation *o, ir_id operand)
{
    return o->call->type->rows == 1 && lower_upper_bound(l, operand) <= INT32_MAX;
}

static ir_id signed_division(struct ir_builder *b, ir_op op, ir_id dividend, ir_id divisor)
{
    divisor = ir_safe_divisor(b, true, dividend, divisor);
    return op == IR_OP(SRem) ? ir_signed_remainder(b, dividend, divisor)
                             : ir_binary(b, op, dividend, divisor);
}

static void division_body(struct lowering *l, const struct callee *callee,
                          const struct place *parameters)
{
    ir_return(&l->b, signed_division(&l->b, callee->op, parameters[0].id, parameters[1].id));
}

/* The guards for an unknown divisor take up to nine instructions, so they go into a shared
 * function. */
static ir_id call_division(struct lowering *l, const struct operation *o, ir_id dividend,
                           ir_id divisor)
{
    const struct wgsl_type *type = o->call->type;
    uint32_t base = l->arguments.count;

    VECTOR_PUSH(l->job, &l->arguments, (struct place){type, .id = dividend});
    VECTOR_PUSH(l->job, &l->arguments, (struct place){type, .id = divisor});
    return lower_invoke(l, &(struct callee){division_body, .result = type, .op = o->op}, base);
}

/* WGSL #arithmetic-expr defines the result of an integer division by zero, and of one that
 * overflows. */
static ir_id divide(struct lowering *l, const struct operation *o)
{
    enum wgsl_scalar scalar = o->call->type->scalar;
    ir_id dividend = widened(l, o, 0), divisor = widened(l, o, 1);

    if (wgsl_is_float(scalar))
        return ir_binary(&l->b, o->op, dividend, divisor);
    if (scalar != WGSL_I32 || (is_non_negative(l, o, dividend) && is_non_negative(l, o, divisor)))
        return ir_binary(&l->b, o->op, dividend, ir_safe_divisor(&l->b, false, dividend, divisor));
    return o->call->operands[1]->value || l->b.is_specializing
               ? signed_division(&l->b, o->op, dividend, divisor)
               : call_division(l, o, dividend, divisor);
}

/* WGSL #bit-expr takes the count modulo the width. */
static ir_id shift(struct lowering *l, const struct operation *o)
{
    return ir_binary(&l->b, o->op, o->operands[0],
                     ir_masked_shift_count(&l->b, o->operands[0], o->operands[1]));
}

static ir_id select_value(struct lowering *l, const struct operation *o)
{
    return build(l, o, (const ir_id[]){widened(l, o, 2), o->operands[1], o->operands[0]});
}

/* GLSL.std.450's clamps are undefined if the low bound is above the high one. The checker rules
 * that out only for constant bounds, so others get the min and max of WGSL #clamp. */
static ir_id clamp(struct lowering *l, const struct operation *o)
{
    enum wgsl_scalar scalar = o->call->type->scalar;
    ir_op min = scalar == WGSL_I32   ? IR_GLSL(SMin)
                : scalar == WGSL_U32 ? IR_GLSL(UMin)
                                     : IR_GLSL(NMin);
    ir_op max = scalar == WGSL_I32   ? IR_GLSL(SMax)
                : scalar == WGSL_U32 ? IR_GLSL(UMax)
                                     : IR_GLSL(NMax);

    if (o->call->operands[1]->value && o->call->operands[2]->value)
        return plain(l, o);
    return ir_binary(&l->b, min, ir_binary(&l->b, max, o->operands[0], o->operands[1]),
                     o->operands[2]);
}

static ir_id saturated(struct ir_builder *b, ir_id value)
{
    ir_id zero = ir_number_like(b, value, 0);
    return ir_ternary(b, IR_GLSL(NClamp), value, zero, ir_number_like(b, value, 1));
}

static ir_id saturate(struct lowering *l, const struct operation *o)
{
    return saturated(&l->b, o->operands[0]);
}

/* t * t * (3 - 2 * t), as in WGSL #smoothstep-builtin. GLSL.std.450's SmoothStep is undefined if
 * the first edge is the greater. */
static ir_id smoothstep(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    ir_id distance = ir_subtract(b, o->operands[2], o->operands[0]);
    ir_id width = ir_subtract(b, o->operands[1], o->operands[0]);
    ir_id t = saturated(b, ir_binary(b, IR_OP(FDiv), distance, width));
    ir_id twice = ir_with_number(b, IR_OP(FMul), t, 2);
    ir_id slope = ir_subtract(b, ir_number_like(b, t, 3), twice);

    return ir_multiply(b, t, ir_multiply(b, t, slope));
}

ir_id lower_integer_dot(struct ir_builder *b, ir_id x, ir_id y)
{
    ir_id products = ir_multiply(b, x, y), sum = ir_extract(b, products, 0);

    for (uint32_t i = 1; i < ir_components(b, products); i++)
        sum = ir_add(b, sum, ir_extract(b, products, i));
    return sum;
}

static ir_id dot(struct lowering *l, const struct operation *o)
{
    return wgsl_is_float(o->call->type->scalar)
               ? plain(l, o)
               : lower_integer_dot(&l->b, o->operands[0], o->operands[1]);
}

static ir_id array_length(struct lowering *l, const struct operation *o)
{
    return lower_array_length(l, o->pointer);
}

static ir_id buffer_length(struct lowering *l, const struct operation *o)
{
    (void)l;
    return o->pointer->end;
}

/* A view is a place and no value, so it has no entry. */
static lower_row *const rows[] = {
    [WGSL_LOWER_PLAIN] = plain,
    [WGSL_LOWER_SPLAT] = splat,
    [WGSL_LOWER_SWAPPED] = swapped,
    [WGSL_LOWER_BY_COLUMN] = by_column,
    [WGSL_LOWER_SCALE] = scale,
    [WGSL_LOWER_DIVIDE] = divide,
    [WGSL_LOWER_SHIFT] = shift,
    [WGSL_LOWER_SHORT_CIRCUIT] = plain,
    [WGSL_LOWER_SELECT] = select_value,
    [WGSL_LOWER_CLAMP] = clamp,
    [WGSL_LOWER_SATURATE] = saturate,
    [WGSL_LOWER_SMOOTHSTEP] = smoothstep,
    [WGSL_LOWER_DOT] = dot,
    [WGSL_LOWER_LEADING_ZEROS] = lower_leading_zeros,
    [WGSL_LOWER_TRAILING_ZEROS] = lower_trailing_zeros,
    [WGSL_LOWER_BIT_FIELD] = lower_bit_field,
    [WGSL_LOWER_PACKED_DOT] = lower_packed_dot,
    [WGSL_LOWER_PACK_BYTES] = lower_pack_bytes,
    [WGSL_LOWER_UNPACK_BYTES] = lower_unpack_bytes,
    [WGSL_LOWER_ARRAY_LENGTH] = array_length,
    [WGSL_LOWER_BUFFER_LENGTH] = buffer_length,
    [WGSL_LOWER_ATOMIC] = lower_atomic,
    [WGSL_LOWER_COMPARE_EXCHANGE] = lower_compare_exchange,
    [WGSL_LOWER_BARRIER] = lower_barrier,
    [WGSL_LOWER_UNIFORM_LOAD] = lower_uniform_load,
    [WGSL_LOWER_DERIVATIVE] = lower_derivative,
    [WGSL_LOWER_SUBGROUP] = lower_subgroup,
    [WGSL_LOWER_SUBGROUP_ARITHMETIC] = lower_subgroup,
    [WGSL_LOWER_QUAD_SWAP] = lower_subgroup,
    [WGSL_LOWER_TEXTURE_SAMPLE] = lower_texture_sample,
    [WGSL_LOWER_TEXTURE_CLAMPED] = lower_texture_clamped,
    [WGSL_LOWER_TEXTURE_LOAD] = lower_texture_load,
    [WGSL_LOWER_TEXTURE_STORE] = lower_texture_store,
    [WGSL_LOWER_TEXTURE_DIMENSIONS] = lower_texture_dimensions,
    [WGSL_LOWER_TEXTURE_LAYERS] = lower_texture_layers,
    [WGSL_LOWER_TEXTURE_QUERY] = lower_texture_query,
};

ir_id lower_operation(struct lowering *l, struct operation *operation)
{
    const struct wgsl_expression *call = operation->call;
    enum wgsl_scalar scalar = operation->pointer ? operation->pointer->type->scalar
                              : call->count      ? call->operands[0]->type->scalar
                                                 : WGSL_NO_SCALAR;

    operation->op = wgsl_overload_op(call->overload, scalar);
    operation->type = call->type ? lower_type(l, call->type) : 0;
    return rows[call->overload->lowering](l, operation);
}
