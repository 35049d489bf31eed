/* Functions and calls.
 *
 * SPIR-V can pass a pointer only to a whole variable, and not in every storage class (2.16.1,
 * "Universal Validation Rules"). So a function is specialized: it has an instance for each shape
 * of its pointer arguments, and of the values that it reads in place. A shape is the variable or
 * its type, and the members along the access path. Array indices are passed as values.
 *
 * Bodies are lowered from a queue rather than by recursion, since a chain of calls has no limit. */
#include "wgsl/lower/lowering.h"

#include "base/hash.h"

struct instance {
    struct callee callee;
    struct ir_list shape;
    struct ir_builder b; /* at the start of the body */
    struct wgsl_span span;
    ir_id id;
    struct place parameters[];
};

static bool passes_variable(const struct memory *memory)
{
    return memory->space == WGSL_SPACE_FUNCTION || memory->space == WGSL_SPACE_PRIVATE;
}

static ir_id type_of(const struct lowering *l, ir_id value)
{
    return ir_def(l->ir, value)->type;
}

/* --- The shape of an argument, as a list of ids --- */

static void push_shape(struct lowering *l, const struct place *argument)
{
    lower_push_word(l, argument->type->id);
    if (!argument->memory)
        return;
    lower_push_word(l, passes_variable(argument->memory) ? type_of(l, argument->id) : argument->id);
    for (const struct step *step = argument->last; step; step = step->previous)
        lower_push_word(l, step->is_member ? step->index : type_of(l, step->index));
    lower_push_word(l, 0);
}

static bool has_shape(const void *value, const void *key)
{
    const struct ir_list *shape = &((const struct instance *)value)->shape, *wanted = key;

    return shape->count == wanted->count &&
           !memcmp(shape->words, wanted->words, wanted->count * sizeof *wanted->words);
}

/* --- What is passed --- */

static void push_passed(struct lowering *l, const struct place *argument)
{
    if (!argument->memory || passes_variable(argument->memory))
        lower_push_word(l, argument->id);
    for (const struct step *step = argument->last; step; step = step->previous) {
        if (!step->is_member)
            lower_push_word(l, step->index);
    }
    if (argument->memory && argument->memory->is_byte_addressed) {
        lower_push_word(l, argument->offset);
        lower_push_word(l, argument->end);
    }
}

uint32_t lower_passed_count(struct lowering *l, uint32_t base)
{
    uint32_t first = l->words.count;

    for (uint32_t i = base; i < l->arguments.count; i++)
        push_passed(l, &l->arguments.items[i]);
    return (uint32_t)lower_pop_words(l, first).count;
}

static const struct step *receive_steps(struct lowering *l, const struct step *step,
                                        const ir_id **next)
{
    if (!step)
        return NULL;
    ir_id index = step->is_member ? step->index : *(*next)++;
    return lower_step(l, receive_steps(l, step->previous, next), index, step->is_member);
}

/* The reverse of push_passed(), inside the function. */
static struct place receive(struct lowering *l, struct place place, const ir_id **next)
{
    if (!place.memory || passes_variable(place.memory))
        place.id = *(*next)++;
    place.last = receive_steps(l, place.last, next);
    if (place.memory && place.memory->is_byte_addressed) {
        place.offset = *(*next)++;
        place.end = *(*next)++;
    }
    return place;
}

static struct ir_list passed_types(struct lowering *l, const struct place *arguments,
                                   uint32_t count)
{
    uint32_t base = l->words.count;

    for (const struct place *argument = arguments; argument < arguments + count; argument++) {
        uint32_t first = l->words.count;

        /* A polyfill's arguments have types and no ids. */
        if (!argument->id) {
            lower_push_word(l, lower_type(l, argument->type));
            continue;
        }
        push_passed(l, argument);
        for (uint32_t i = first; i < l->words.count; i++)
            l->words.items[i] = type_of(l, l->words.items[i]);
    }
    if (l->words.count - base > WGSL_MAX_PARAMETERS)
        wgsl_fail_limit(&l->reporter, l->span, "the number of arguments and of their indices",
                        WGSL_MAX_PARAMETERS);
    return lower_pop_words(l, base);
}

static struct instance *declare_instance(struct lowering *l, const struct callee *callee,
                                         struct ir_list shape, uint32_t base)
{
    uint32_t count = l->arguments.count - base;
    const struct place *arguments = count ? &l->arguments.items[base] : NULL;
    struct instance *instance =
        job_allocate(l->job, 1, sizeof *instance + count * sizeof *instance->parameters);

    if (l->instances.count >
        l->module->globals.count + l->specialization_count + WGSL_MAX_INSTANCES)
        wgsl_fail_limit(&l->reporter, l->span, "the number of copies of functions for pointers",
                        WGSL_MAX_INSTANCES);
    *instance =
        (struct instance){*callee, ir_join(l->ir, shape, IR_NONE), ir_builder_for(l->ir), l->span};

    ir_id result = callee->result ? lower_type(l, callee->result) : ir_void_type(&l->b);
    struct ir_list types = count ? passed_types(l, arguments, count) : IR_NONE;
    ir_id *ids = job_allocate(l->job, types.count, sizeof *ids);
    const ir_id *next = ids;

    instance->id = ir_function(&instance->b, result, types, ids);
    for (uint32_t i = 0; i < count; i++)
        instance->parameters[i] = receive(l, arguments[i], &next);
    if (callee->function)
        lower_name(l, instance->id, callee->function->name->text);
    VECTOR_PUSH(l->job, &l->pending, instance);
    return instance;
}

ir_id lower_instantiate(struct lowering *l, const struct callee *callee, uint32_t base)
{
    uint32_t first = l->words.count;
    uint64_t hash = 0;

    lower_push_word(l, callee->function ? callee->function->id : UINT32_MAX);
    lower_push_word(l, callee->op);
    for (uint32_t i = base; i < l->arguments.count; i++)
        push_shape(l, &l->arguments.items[i]);
    struct ir_list shape = lower_pop_words(l, first);
    for (size_t i = 0; i < shape.count; i++)
        hash = hash_mix(hash, shape.words[i]);

    union map_value *slot = map_intern(l->job, &l->instances, hash, has_shape, &shape);
    if (!slot->pointer)
        slot->pointer = declare_instance(l, callee, shape, base);
    l->arguments.count = base;
    return ((const struct instance *)slot->pointer)->id;
}

ir_id lower_invoke(struct lowering *l, const struct callee *callee, uint32_t base)
{
    uint32_t first = l->words.count, end = l->arguments.count;
    ir_id function = lower_instantiate(l, callee, base);

    lower_push_word(l, function);
    for (uint32_t i = base; i < end; i++)
        push_passed(l, &l->arguments.items[i]);
    return ir_build(&l->b, IR_OP(FunctionCall), type_of(l, function), lower_pop_words(l, first));
}

void lower_pending(struct lowering *l)
{
    while (l->pending.count) {
        const struct instance *instance = l->pending.items[--l->pending.count];

        l->b = instance->b;
        l->function = ir_def(l->ir, instance->id);
        l->span = instance->span;
        l->result_path = instance->callee.result_path;
        instance->callee.body(l, &instance->callee, instance->parameters);
        ir_end_function(&l->b);
    }
}

/* --- The module's own functions --- */

static void note_builtin_limits(struct lowering *l, const struct wgsl_function *entry,
                                enum wgsl_word builtin, ir_id parameter)
{
    const uint32_t *size = entry->workgroup_size;
    uint64_t invocations = MIN((uint64_t)size[0] * size[1], UINT32_MAX) * size[2];

    if (builtin == WGSL_WORD_local_invocation_index && invocations <= UINT32_MAX)
        lower_note_limit(l, parameter, 0, (uint32_t)invocations);
    for (uint32_t i = 0; builtin == WGSL_WORD_local_invocation_id && i < 3; i++)
        lower_note_limit(l, parameter, i, size[i]);
}

static void function_body(struct lowering *l, const struct callee *callee,
                          const struct place *parameters)
{
    const struct wgsl_function *function = callee->function->function;

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct wgsl_declaration *parameter = function->parameters[i];

        l->bindings[parameter->id] = (struct binding){&parameters[i], parameters[i].id};
        lower_name_local(l, parameter, parameters[i].id);
        if (function->is_entry_point)
            note_builtin_limits(l, function, parameter->io.builtin, parameters[i].id);
    }
    lower_statement(l, function->body);
}

struct callee lower_callee(const struct wgsl_declaration *function)
{
    return (struct callee){function_body, function, function->type};
}
