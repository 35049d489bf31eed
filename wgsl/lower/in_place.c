/* Values that are read in place. A structure, array or matrix that is only indexed or passed on
 * remains a place in the memory that it was loaded from, and each use loads the part that it needs.
 * lifetimes.c finds where that would be wrong.
 *
 * These are copied all the same:
 *
 * - A value without an array, if it is a function's result, lies in function or private memory, is
 *   used whole, or has the same part read in each turn of a loop. Drivers keep these in registers.
 * - The initializer of a `var`, if it lies in function memory or was computed.
 * - A result whose returns name different variables or members, whose path has more than four
 *   indices, or whose variable is a buffer view or has a layout that the device lacks. */
#include "wgsl/lower/lowering.h"

/* Functions are specialized for such arguments until this much of their text has been lowered for a
 * second time. From then on they get copies, so the module cannot grow exponentially. */
enum { SPECIALIZED_BYTES = 256 << 10 };

static struct place loaded(struct lowering *l, const struct place *place)
{
    return (struct place){place->type, .id = lower_load(l, place)};
}

/* Drivers keep an invocation's own variables in registers, unless an array prevents it. */
static struct place kept(struct lowering *l, const struct wgsl_expression *expression,
                         const struct place *place)
{
    bool is_cheap = place->memory && place->memory->space <= WGSL_SPACE_PRIVATE &&
                    !(place->type->flags & WGSL_HAS_ARRAY);

    return is_cheap || lower_needs_copy(l, expression) ? loaded(l, place) : *place;
}

static struct place evaluate(struct lowering *l, const struct wgsl_expression *expression)
{
    struct place place = lower_place(l, expression);
    return kept(l, expression, &place);
}

/* A value with an array gets a variable here, rather than at each call or each declaration. */
static struct place in_memory(struct lowering *l, const struct place *place)
{
    return !place->memory && place->type->flags & WGSL_HAS_ARRAY ? lower_spill(l, place) : *place;
}

/* A var stays out of the function address space, so that a pointer to it can be told from others:
 * see is_in_place(). */
ir_id lower_bind_in_place(struct lowering *l, const struct wgsl_declaration *declaration)
{
    const struct wgsl_expression *initializer = declaration->initializer;
    bool is_var = declaration->kind == WGSL_DECLARATION_VAR;

    l->bindings[declaration->id].place = NULL;
    if (!lower_is_composite(declaration->type) || lower_is_written(l, declaration))
        return lower_value(l, initializer);

    struct place place = evaluate(l, initializer);
    if (is_var && initializer->value)
        place = in_memory(l, &place);
    if (!place.memory || (is_var && place.memory->space == WGSL_SPACE_FUNCTION))
        return lower_load(l, &place);
    l->bindings[declaration->id].place = job_copy(l->job, &place, 1, sizeof place);
    return 0;
}

/* --- Calls --- */

static struct place argument_for(struct lowering *l, const struct wgsl_type *parameter,
                                 const struct wgsl_expression *argument)
{
    if (lower_is_composite(parameter)) {
        struct place place = evaluate(l, argument);
        return in_memory(l, &place);
    }
    if (lower_is_host_handle(l, parameter))
        return lower_place(l, argument);
    if (parameter->kind != WGSL_TYPE_POINTER)
        return (struct place){parameter, .id = lower_value(l, argument)};

    /* A parameter with a sized buffer limits the buffer's length to that size. */
    struct place place = lower_place(l, argument);
    place.type = parameter->element;
    if (place.type->kind == WGSL_TYPE_BUFFER && place.type->count)
        place.end = ir_u32(&l->b, place.type->count);
    return place;
}

/* Whether it is a value that is read in place, or a pointer to such a var. */
static bool is_in_place(const struct wgsl_type *parameter, const struct place *argument)
{
    return argument->memory && !wgsl_is_handle(parameter) &&
           (parameter->kind != WGSL_TYPE_POINTER || parameter->space != argument->memory->space);
}

static void pass_copies(struct lowering *l, const struct wgsl_function *function, uint32_t base)
{
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct wgsl_type *parameter = function->parameters[i]->type;
        struct place copy = l->arguments.items[base + i];

        if (!is_in_place(parameter, &copy))
            continue;
        copy = loaded(l, &copy);
        if (parameter->kind == WGSL_TYPE_POINTER) {
            ir_id value = copy.id;
            copy = lower_temporary(l, copy.type);
            lower_store(l, &copy, value);
        }
        l->arguments.items[base + i] = copy;
    }
}

/* Whether the call has arguments in place, which they may stay. If not, they become copies. */
static bool specializes(struct lowering *l, const struct wgsl_declaration *callee, uint32_t base)
{
    const struct wgsl_function *function = callee->function;
    bool has_any = false;

    for (uint32_t i = 0; i < function->parameter_count; i++)
        has_any |= is_in_place(function->parameters[i]->type, &l->arguments.items[base + i]);
    if (!has_any)
        return false;
    if ((l->specialized_bytes < SPECIALIZED_BYTES ||
         !map_get(&l->specialized, callee->id).number) &&
        lower_passed_count(l, base) <= WGSL_MAX_PARAMETERS)
        return true;
    pass_copies(l, function, base);
    return false;
}

static void count_specialization(struct lowering *l, const struct wgsl_declaration *callee)
{
    if (map_at(l->job, &l->specialized, callee->id)->number++)
        l->specialized_bytes += callee->function->body->span.end - callee->span.start;
    l->specialization_count++;
}

static struct place finish_call(struct lowering *l, const struct wgsl_expression *call,
                                uint32_t base)
{
    const struct result_path *path = lower_result_path(l, call->declaration);
    struct callee callee = lower_callee(call->declaration);
    struct place whole = {0};

    if (path)
        whole =
            path->base ? lower_place(l, path->base) : l->arguments.items[base + path->parameter];
    bool is_specialized = specializes(l, call->declaration, base);

    /* Byte-addressed memory has offsets and no indices. */
    const struct memory *passed =
        path && !path->base ? l->arguments.items[base + path->parameter].memory : whole.memory;
    if (path && !(passed && passed->is_byte_addressed)) {
        callee.result_path = path;
        callee.result = path->index_count ? wgsl_shaped_type(WGSL_U32, 1, path->index_count) : NULL;
    }

    uint32_t instances = l->instances.count;
    ir_id result = lower_invoke(l, &callee, base);
    if (is_specialized && l->instances.count > instances)
        count_specialization(l, call->declaration);
    if (!callee.result_path)
        return (struct place){call->type, .id = result};
    struct place part = lower_follow(l, path, whole, result);
    return kept(l, call, &part);
}

struct place lower_call(struct lowering *l, const struct wgsl_expression *call)
{
    const struct wgsl_function *function = call->declaration->function;
    uint32_t base = l->arguments.count;

    for (uint32_t i = 0; i < call->count; i++) {
        struct place argument = argument_for(l, function->parameters[i]->type, call->operands[i]);
        VECTOR_PUSH(l->job, &l->arguments, argument);
    }
    l->span = call->span;
    return finish_call(l, call, base);
}
