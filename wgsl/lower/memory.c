/* Loads and stores. Where a composite's type in memory differs from its type as a value, it is
 * copied part by part. That also leaves its padding alone, as WGSL #memory-locations-section
 * asks. */
#include "wgsl/lower/lowering.h"

#include "ir/analysis/pointers.h"

enum {
    UNROLLED_ELEMENTS = 4, /* a longer array is copied by a loop */
    INLINE_COST = 16,      /* a costlier copy gets a function, so that each use stays small */
};

static void push_indices(struct lowering *l, const struct step *step)
{
    if (step->previous)
        push_indices(l, step->previous);
    lower_push_word(l, step->index);
}

ir_id lower_pointer(struct lowering *l, const struct place *place)
{
    uint32_t base = l->words.count;

    if (!place->last)
        return place->id;
    ir_id pointee = lower_is_laid_out(place->memory->space) ? lower_laid_out_type(l, place->type)
                                                            : lower_type(l, place->type);
    ir_id type = ir_pointer_type(&l->b, place->memory->storage, pointee);
    lower_push_word(l, place->id);
    push_indices(l, place->last);
    return ir_build(&l->b, IR_OP(AccessChain), type, lower_pop_words(l, base));
}

static bool is_copied_by_parts(const struct place *place, bool is_store)
{
    const struct wgsl_type *type = place->type;

    if (type->kind == WGSL_TYPE_SCALAR || type->kind == WGSL_TYPE_ATOMIC)
        return false;
    if (place->memory->is_byte_addressed)
        return type->kind != WGSL_TYPE_VECTOR || type->size % 4;
    if (!lower_is_laid_out(place->memory->space) || type->kind == WGSL_TYPE_VECTOR)
        return false;
    return type->kind != WGSL_TYPE_MATRIX || (is_store && type->rows == 3);
}

static bool needs_loop(const struct wgsl_type *type)
{
    return type->kind == WGSL_TYPE_ARRAY && type->count > UNROLLED_ELEMENTS;
}

/* Roughly the accesses that a copy takes, up to just past INLINE_COST. */
static unsigned copy_cost(struct lowering *l, const struct wgsl_type *type)
{
    unsigned total = l->types[type->id].copy_cost;

    if (wgsl_is_shaped(type))
        return type->columns;
    if (needs_loop(type))
        return INLINE_COST + 1;
    if (total)
        return total;
    for (uint32_t i = 0; i < type->count && total <= INLINE_COST; i++)
        total += copy_cost(l, wgsl_part_type(type, i));
    return l->types[type->id].copy_cost = (uint8_t)MIN(total, INLINE_COST + 1);
}

static void copy_elements(struct lowering *l, const struct place *to, const struct place *from)
{
    struct ir_builder *b = &l->b;
    struct ir_construct loop;
    ir_id counter = ir_variable(b, ir_type(b, IR_U32, 1), 0);

    ir_store(b, counter, ir_u32(b, 0));
    ir_loop(b, &loop);
    ir_id index = ir_load(b, counter);
    ir_break_unless(b, ir_with_bits(b, IR_OP(ULessThan), index, from->type->count));

    struct place source = lower_element(l, from, index);
    struct place destination = lower_element(l, to, index);
    lower_store(l, &destination, lower_load(l, &source));
    ir_continuing(b, &loop);
    ir_store(b, counter, ir_with_bits(b, IR_OP(IAdd), index, 1));
    ir_end_loop(b, &loop, 0);
}

static ir_id load_parts(struct lowering *l, const struct place *place)
{
    ir_id type = lower_type(l, place->type);
    uint32_t base = l->words.count;

    if (needs_loop(place->type)) {
        struct place copy = lower_temporary(l, place->type);
        copy_elements(l, &copy, place);
        return lower_load(l, &copy);
    }
    for (uint32_t i = 0; i < place->type->count; i++) {
        struct place part = lower_part(l, place, i);
        lower_push_word(l, lower_load(l, &part));
    }
    return ir_build(&l->b, IR_OP(CompositeConstruct), type, lower_pop_words(l, base));
}

static void store_parts(struct lowering *l, const struct place *place, const struct place *value)
{
    if (needs_loop(place->type)) {
        copy_elements(l, place, value);
        return;
    }
    for (uint32_t i = 0; i < place->type->count; i++) {
        struct place part = lower_part(l, place, i);
        lower_store(l, &part, lower_part(l, value, i).id);
    }
}

static void copy_body(struct lowering *l, const struct callee *callee,
                      const struct place *parameters)
{
    if (callee->result)
        ir_return(&l->b, load_parts(l, &parameters[0]));
    else
        store_parts(l, &parameters[0], &parameters[1]);
}

/* A load if `value` is NULL. */
static ir_id call_copy(struct lowering *l, const struct place *place, const struct place *value)
{
    uint32_t base = l->arguments.count;

    VECTOR_PUSH(l->job, &l->arguments, *place);
    if (value)
        VECTOR_PUSH(l->job, &l->arguments, *value);
    return lower_invoke(l, &(struct callee){copy_body, .result = value ? NULL : place->type}, base);
}

ir_id lower_load(struct lowering *l, const struct place *place)
{
    if (!place->memory)
        return place->id;
    if (place->memory->space == WGSL_SPACE_HANDLE)
        return place->last
                   ? ir_non_uniform_if(&l->b, l->has_non_uniform_handles,
                                       ir_access(&l->b, place->id, IR_LIST(place->last->index)))
                   : place->id;
    if (is_copied_by_parts(place, false))
        return copy_cost(l, place->type) > INLINE_COST ? call_copy(l, place, NULL)
                                                       : load_parts(l, place);
    if (place->memory->is_byte_addressed)
        return lower_load_bytes(l, place);

    ir_id type = lower_type(l, place->type);
    return ir_build(&l->b, IR_OP(Load), type, IR_LIST(lower_pointer(l, place)));
}

void lower_store(struct lowering *l, const struct place *place, ir_id value)
{
    const struct place whole = {place->type, .id = value};

    if (!is_copied_by_parts(place, true)) {
        if (place->memory->is_byte_addressed)
            lower_store_bytes(l, place, value);
        else
            ir_store(&l->b, lower_pointer(l, place), value);
    } else if (copy_cost(l, place->type) > INLINE_COST) {
        call_copy(l, place, &whole);
    } else {
        store_parts(l, place, &whole);
    }
}
