/* From a variable or a value to its parts. Every index is clamped here, as WGSL
 * #out-of-bounds-access-sec allows. */
#include "wgsl/lower/lowering.h"

#include "ir/builder/guards.h"

const struct step *lower_step(struct lowering *l, const struct step *previous, ir_id index,
                              bool is_member)
{
    return job_copy(l->job, &(struct step){previous, index, is_member}, 1, sizeof(struct step));
}

struct place lower_part(struct lowering *l, const struct place *whole, uint32_t index)
{
    const struct wgsl_type *type = whole->type;
    bool is_member = type->kind == WGSL_TYPE_STRUCT;
    struct place part = *whole;

    part.type = wgsl_part_type(type, index);
    if (!whole->memory) {
        part.id = ir_build(&l->b, IR_OP(CompositeExtract), lower_type(l, part.type),
                           IR_LIST(whole->id, index));
    } else if (whole->memory->is_byte_addressed) {
        uint32_t offset = is_member ? type->members[index].offset : index * type->stride;
        part.offset = lower_fold(l, IR_OP(IAdd), whole->offset, ir_u32(&l->b, offset));
    } else {
        part.last = lower_step(l, whole->last, ir_u32(&l->b, index), is_member);
    }
    return part;
}

struct place lower_element(struct lowering *l, const struct place *whole, ir_id index)
{
    const struct wgsl_type *type = whole->type;

    if (!whole->memory && type->kind == WGSL_TYPE_VECTOR)
        return (struct place){type->element, .id = ir_build(&l->b, IR_OP(VectorExtractDynamic),
                                                            lower_type(l, type->element),
                                                            IR_LIST(whole->id, index))};

    struct place element = whole->memory ? *whole : lower_spill(l, whole);
    element.type = type->element;
    if (element.memory->is_byte_addressed) {
        ir_id stride = ir_u32(&l->b, type->stride);
        ir_id offset = lower_fold(l, IR_OP(IMul), lower_unsigned(l, index), stride);
        element.offset = lower_fold(l, IR_OP(IAdd), offset, element.offset);
    } else {
        element.last = lower_step(l, element.last, index, false);
    }
    return element;
}

ir_id lower_bound_length(struct ir_builder *b, const struct place *array)
{
    return ir_build(b, IR_OP(ArrayLength), ir_type(b, IR_U32, 1),
                    IR_LIST(array->id, array->memory->length_member));
}

ir_id lower_array_length(struct lowering *l, const struct place *array)
{
    if (!array->memory->is_byte_addressed)
        return lower_bound_length(&l->b, array);

    ir_id start = lower_fold(l, IR_GLSL(UMin), array->offset, array->end);
    ir_id size = lower_fold(l, IR_OP(ISub), array->end, start);
    return lower_fold(l, IR_OP(UDiv), size, ir_u32(&l->b, array->type->stride));
}

ir_id lower_clamp_to_binding(struct lowering *l, const struct place *array, ir_id index)
{
    union map_value *last = map_at(l->job, &l->last_indices, lower_local_key(l, array->id));

    if (!last->number) {
        struct ir_builder top = lower_function_top(l);
        last->number = ir_with_bits(&top, IR_OP(ISub), lower_bound_length(&top, array), 1);
    }
    return ir_binary(&l->b, IR_GLSL(UMin), lower_unsigned(l, index), (ir_id)last->number);
}

static ir_id in_range(struct lowering *l, const struct place *whole, ir_id index)
{
    uint32_t count = whole->type->count;

    /* An array of unknown size has at least one element. */
    if (lower_upper_bound(l, index) < MAX(count, 1))
        return index;
    if (count || whole->type->flags & WGSL_HAS_OVERRIDE_SIZE)
        return ir_clamp_index(&l->b, index, lower_count(l, whole->type));
    if (whole->memory->is_byte_addressed)
        return ir_clamp_index(&l->b, index, lower_array_length(l, whole));
    return lower_clamp_to_binding(l, whole, index);
}

static struct place indexed(struct lowering *l, const struct place *whole,
                            const struct wgsl_expression *subscript)
{
    if (subscript->value && whole->type->count)
        return lower_part(l, whole, (uint32_t)subscript->value->parts[0].integer);
    return lower_element(l, whole, in_range(l, whole, lower_value(l, subscript)));
}

/* `v.zx[i]` is a component of `v`. The swizzle becomes a table, of two bits for each letter. */
static struct place index_swizzle(struct lowering *l, const struct wgsl_expression *swizzle,
                                  const struct wgsl_expression *subscript)
{
    struct ir_builder *b = &l->b;
    struct place vector = lower_place(l, swizzle->operands[0]);
    uint32_t table = 0;

    if (subscript->value)
        return lower_part(l, &vector, swizzle->components[subscript->value->parts[0].integer]);
    for (uint32_t i = 0; i < swizzle->type->rows; i++)
        table |= (uint32_t)swizzle->components[i] << 2 * i;

    ir_id letter = in_range(l, &(struct place){swizzle->type}, lower_value(l, subscript));
    ir_id shift = ir_with_bits(b, IR_OP(IMul), letter, 2);
    ir_id entry = ir_binary(b, IR_OP(ShiftRightLogical), ir_u32(b, table), shift);
    return lower_element(l, &vector, ir_with_bits(b, IR_OP(BitwiseAnd), entry, 3));
}

static struct place named(struct lowering *l, const struct wgsl_declaration *declaration)
{
    const struct binding *binding = &l->bindings[declaration->id];

    if (declaration->kind == WGSL_DECLARATION_VAR)
        return lower_variable(l, declaration);
    if (binding->place)
        return *binding->place;
    return (struct place){declaration->type, .id = binding->id};
}

struct place lower_place(struct lowering *l, const struct wgsl_expression *expression)
{
    struct place whole;

    switch (expression->value ? WGSL_EXPRESSION_LITERAL : expression->kind) {
    case WGSL_EXPRESSION_IDENTIFIER:
        return named(l, expression->declaration);
    case WGSL_EXPRESSION_ADDRESS:
    case WGSL_EXPRESSION_INDIRECTION:
        return lower_place(l, expression->operands[0]);
    case WGSL_EXPRESSION_INDEX:
        if (wgsl_is_swizzle_view(expression->operands[0]))
            return index_swizzle(l, expression->operands[0], expression->operands[1]);
        whole = lower_place(l, expression->operands[0]);
        return indexed(l, &whole, expression->operands[1]);
    case WGSL_EXPRESSION_MEMBER:
        whole = lower_place(l, expression->operands[0]);
        return lower_part(l, &whole, expression->member);
    case WGSL_EXPRESSION_SWIZZLE:
        if (expression->type->rows > 1)
            break;
        whole = lower_place(l, expression->operands[0]);
        return lower_part(l, &whole, expression->components[0]);
    case WGSL_EXPRESSION_CALL:
        return lower_call(l, expression);
    case WGSL_EXPRESSION_BUILTIN:
        if (expression->overload->lowering == WGSL_LOWER_BUFFER_VIEW)
            return lower_view(l, expression);
        break;
    default:
        break;
    }
    return (struct place){expression->type, .id = lower_value(l, expression)};
}
