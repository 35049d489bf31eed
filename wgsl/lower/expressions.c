/* Values. Operands are evaluated from left to right (WGSL #program-order), and a reference is
 * loaded at its place in that order. */
#include "wgsl/lower/lowering.h"

#include "ir/builder/guards.h"

static ir_id lower_identifier(struct lowering *l, const struct wgsl_expression *identifier)
{
    const struct wgsl_declaration *declaration = identifier->declaration;
    const struct binding *binding = &l->bindings[declaration->id];

    if (declaration->kind == WGSL_DECLARATION_OVERRIDE && declaration->value)
        return lower_constant(l, declaration->value);
    if (declaration->kind != WGSL_DECLARATION_VAR)
        return binding->place ? lower_load(l, binding->place) : binding->id;

    struct place place = lower_variable(l, declaration);
    ir_id value = lower_load(l, &place);
    if (binding->limit)
        lower_note_limit(l, value, 0, binding->limit);
    return value;
}

static ir_id lower_loaded(struct lowering *l, const struct wgsl_expression *expression)
{
    struct place place = lower_place(l, expression);
    return lower_load(l, &place);
}

ir_id lower_shuffle(struct lowering *l, const struct wgsl_expression *swizzle, ir_id vector)
{
    const uint8_t *from = swizzle->components;
    const uint32_t arguments[] = {vector, vector, from[0], from[1], from[2], from[3]};

    return ir_build(&l->b, IR_OP(VectorShuffle), lower_type(l, swizzle->type),
                    ir_list(arguments, 2 + (size_t)swizzle->type->rows));
}

/* --- Operators and builtins --- */

/* Whether it is cheap and has no side effects, so that `&&` and `||` may evaluate it without a
 * branch. */
static bool can_speculate(const struct wgsl_expression *expression, unsigned depth)
{
    if (expression->value)
        return true;
    if (!depth || expression->space == WGSL_SPACE_STORAGE ||
        expression->space == WGSL_SPACE_WORKGROUP)
        return false;
    switch (expression->kind) {
    case WGSL_EXPRESSION_IDENTIFIER:
        return true;
    case WGSL_EXPRESSION_BINARY:
        return can_speculate(expression->operands[0], depth - 1) &&
               can_speculate(expression->operands[1], depth - 1);
    case WGSL_EXPRESSION_UNARY:
    case WGSL_EXPRESSION_MEMBER:
    case WGSL_EXPRESSION_SWIZZLE:
        return can_speculate(expression->operands[0], depth - 1);
    default:
        return false;
    }
}

static ir_id short_circuit(struct lowering *l, const struct wgsl_expression *binary, ir_id left)
{
    struct ir_builder *b = &l->b;
    struct ir_if undecided = ir_if(b, binary->op == WGSL_SHORT_AND ? left : ir_not(b, left));
    ir_id right = lower_value(l, binary->operands[1]);

    ir_end_if(b, &undecided);
    return ir_if_phi(b, &undecided, right, left);
}

ir_id lower_binary(struct lowering *l, const struct wgsl_expression *binary, ir_id left)
{
    enum { SPECULATION_DEPTH = 4 };

    if (binary->overload->lowering == WGSL_LOWER_SHORT_CIRCUIT && !l->b.is_specializing &&
        !can_speculate(binary->operands[1], SPECULATION_DEPTH))
        return short_circuit(l, binary, left);

    ir_id right = lower_value(l, binary->operands[1]);
    return lower_operation(l, &(struct operation){binary, .operands = {left, right}});
}

static ir_id lower_chain(struct lowering *l, const struct wgsl_expression *last)
{
    const struct wgsl_expression *link = wgsl_chain_start(l->job, &l->links, last);
    ir_id result = lower_value(l, link->operands[0]);

    for (; link; link = wgsl_chain_next(&l->links, link, last))
        result = lower_binary(l, link, result);
    return result;
}

static ir_id lower_builtin(struct lowering *l, const struct wgsl_expression *call)
{
    struct operation operation = {call};
    struct place pointer;

    for (uint32_t i = 0; i < call->count; i++) {
        if (call->operands[i]->type->kind == WGSL_TYPE_POINTER) {
            pointer = lower_place(l, call->operands[i]);
            operation.pointer = &pointer;
        } else {
            operation.operands[i] = lower_value(l, call->operands[i]);
        }
    }
    l->span = call->span;
    return lower_operation(l, &operation);
}

/* --- Constructors and conversions --- */

static ir_id lower_construct(struct lowering *l, const struct wgsl_expression *call)
{
    const struct wgsl_type *type = call->type;
    ir_id id = lower_type(l, type), columns[4];
    uint32_t base = l->words.count;

    for (uint32_t i = 0; i < call->count; i++)
        lower_push_word(l, lower_value(l, call->operands[i]));
    struct ir_list parts = lower_pop_words(l, base);

    if (type->kind == WGSL_TYPE_VECTOR && call->count == 1)
        return ir_splat(&l->b, parts.words[0], type->rows);
    if (type->kind == WGSL_TYPE_MATRIX && call->count > type->columns) {
        for (size_t i = 0; i < type->columns; i++)
            columns[i] = ir_vector(&l->b, ir_list(parts.words + i * type->rows, type->rows));
        parts = ir_list(columns, type->columns);
    }
    return ir_build(&l->b, IR_OP(CompositeConstruct), id, parts);
}

static ir_id lower_convert(struct lowering *l, const struct wgsl_expression *call)
{
    struct ir_builder *b = &l->b;
    const struct wgsl_type *from = call->operands[0]->type, *to = call->type;
    enum ir_scalar scalar = lower_scalar(to->scalar);
    ir_id value = lower_value(l, call->operands[0]), type = lower_type(l, to), columns[4];

    if (from == to)
        return value;
    if (call->kind == WGSL_EXPRESSION_BITCAST)
        return ir_build(b, IR_OP(Bitcast), type, IR_LIST(value));
    if (wgsl_is_float(from->scalar) && wgsl_is_integer(to->scalar))
        return ir_convert(b, scalar, ir_clamp_for_integer(b, scalar, value));
    if (to->kind != WGSL_TYPE_MATRIX)
        return ir_convert(b, scalar, value);
    for (uint32_t i = 0; i < to->columns; i++)
        columns[i] = ir_convert(b, scalar, ir_extract(b, value, i));
    return ir_build(b, IR_OP(CompositeConstruct), type, ir_list(columns, to->columns));
}

static ir_id lower_computed(struct lowering *l, const struct wgsl_expression *expression)
{
    switch (expression->kind) {
    case WGSL_EXPRESSION_IDENTIFIER:
        return lower_identifier(l, expression);
    case WGSL_EXPRESSION_BINARY:
        return lower_chain(l, expression);
    case WGSL_EXPRESSION_UNARY:
    case WGSL_EXPRESSION_BUILTIN:
        return lower_builtin(l, expression);
    case WGSL_EXPRESSION_CONSTRUCT:
        return lower_construct(l, expression);
    case WGSL_EXPRESSION_CONVERT:
    case WGSL_EXPRESSION_BITCAST:
        return lower_convert(l, expression);
    case WGSL_EXPRESSION_SWIZZLE:
        return expression->type->rows > 1
                   ? lower_shuffle(l, expression, lower_value(l, expression->operands[0]))
                   : lower_loaded(l, expression);
    default:
        return lower_loaded(l, expression);
    }
}

ir_id lower_value(struct lowering *l, const struct wgsl_expression *expression)
{
    if (expression->value)
        return lower_constant(l, expression->value);
    if (!l->debug)
        return lower_computed(l, expression);

    uint32_t outer = lower_move_line(l, expression->span.start);
    ir_id value = lower_computed(l, expression);
    lower_move_line(l, outer);
    return value;
}
