/* Variables: the module's, the functions', and those that the lowering needs itself. */
#include "wgsl/lower/lowering.h"

#include "ir/decorations.h"

static const struct memory memories[] = {
    [WGSL_SPACE_FUNCTION] = {WGSL_SPACE_FUNCTION, .storage = SpvStorageClassFunction},
    [WGSL_SPACE_PRIVATE] = {WGSL_SPACE_PRIVATE, .storage = SpvStorageClassPrivate},
    [WGSL_SPACE_WORKGROUP] = {WGSL_SPACE_WORKGROUP, .storage = SpvStorageClassWorkgroup},
    [WGSL_SPACE_UNIFORM] = {WGSL_SPACE_UNIFORM, .storage = SpvStorageClassUniform},
    [WGSL_SPACE_STORAGE] = {WGSL_SPACE_STORAGE, .storage = SpvStorageClassStorageBuffer},
    [WGSL_SPACE_IMMEDIATE] = {WGSL_SPACE_IMMEDIATE, .storage = SpvStorageClassPushConstant},
    [WGSL_SPACE_HANDLE] = {WGSL_SPACE_HANDLE, .storage = SpvStorageClassUniformConstant},
};

static const struct memory *choose_memory(struct lowering *l,
                                          const struct wgsl_declaration *variable)
{
    const struct wgsl_type *type = variable->type;
    struct memory *memory = job_copy(l->job, &memories[variable->space], 1, sizeof *memory);

    if (variable->space == WGSL_SPACE_STORAGE && l->ir->version < IR_VERSION(1, 3))
        memory->storage = SpvStorageClassUniform;
    memory->is_buffer = type->kind == WGSL_TYPE_BUFFER;
    memory->is_byte_addressed = memory->is_buffer || (variable->space == WGSL_SPACE_UNIFORM &&
                                                      !lower_allows_uniform_layout(l, type));
    memory->word_count = type->size / 4 + (type->size % 4 != 0);
    if (memory->is_buffer && type->flags & WGSL_HAS_OVERRIDE_SIZE)
        memory->specialized_words = lower_word_count(l, type);
    memory->length_member = lower_is_block(type) ? type->count - 1 : 0;
    return memory;
}

static void require_16bit_access(struct lowering *l, enum wgsl_space space)
{
    if (space == WGSL_SPACE_STORAGE)
        lower_require(l, IR_FEATURE_STORAGE_BUFFER_16BIT, "f16 in a storage buffer");
    else if (space == WGSL_SPACE_UNIFORM)
        lower_require(l, IR_FEATURE_UNIFORM_BUFFER_16BIT, "f16 in a uniform buffer");
    else
        lower_require(l, IR_FEATURE_PUSH_CONSTANT_16BIT, "f16 in an immediate variable");
}

static ir_id stored_type(struct lowering *l, const struct wgsl_type *type,
                         const struct memory *memory)
{
    if (memory->is_byte_addressed && lower_is_laid_out(memory->space))
        return lower_word_block_type(l, memory);
    if (memory->is_byte_addressed) {
        ir_id word = ir_type(&l->b, IR_U32, 1);
        ir_id count = memory->specialized_words ? memory->specialized_words
                                                : ir_u32(&l->b, memory->word_count);
        return ir_intern(&l->b, IR_OP(TypeArray), 0, IR_LIST(word, count));
    }
    if (!lower_is_laid_out(memory->space))
        return lower_type(l, type);
    if (type->flags & WGSL_HAS_F16)
        require_16bit_access(l, memory->space);
    return lower_block_type(l, type, memory->space);
}

enum wgsl_access lower_storage_access(const struct wgsl_declaration *variable)
{
    if (variable->space == WGSL_SPACE_STORAGE)
        return variable->access;
    return variable->type->flags & WGSL_IS_STORAGE ? variable->type->access : 0;
}

/* VUID-StandaloneSpirv-UniformConstant-06677. */
static void decorate_resource(struct lowering *l, const struct wgsl_declaration *variable, ir_id id)
{
    ir_decorate(l->ir, id, SpvDecorationDescriptorSet, IR_LIST(variable->group));
    ir_decorate(l->ir, id, SpvDecorationBinding, IR_LIST(variable->binding));
    if (lower_storage_access(variable) == WGSL_READ)
        ir_decorate(l->ir, id, SpvDecorationNonWritable, IR_NONE);
    if (lower_storage_access(variable) == WGSL_WRITE)
        ir_decorate(l->ir, id, SpvDecorationNonReadable, IR_NONE);
}

static const struct place *declare_global(struct lowering *l,
                                          const struct wgsl_declaration *variable)
{
    struct place *place = JOB_NEW(l->job, struct place);
    struct wgsl_span use = l->span;
    ir_id initializer = 0;

    l->span = variable->span;
    place->type = variable->type;
    place->memory = choose_memory(l, variable);
    ir_id type = stored_type(l, variable->type, place->memory);
    if (variable->space == WGSL_SPACE_PRIVATE)
        initializer = variable->initializer && variable->initializer->value
                          ? lower_constant(l, variable->initializer->value)
                          : ir_null(&l->b, type);
    place->id = ir_global_variable(&l->b, place->memory->storage, type, initializer);
    lower_name(l, place->id, variable->name->text);

    if (wgsl_is_resource(variable))
        decorate_resource(l, variable, place->id);
    if (lower_is_laid_out(variable->space) && !lower_is_block(variable->type)) {
        place->last = lower_step(l, NULL, ir_u32(&l->b, 0), true);
        lower_name_block(l, type, variable);
    }
    l->span = use;
    return place;
}

struct place lower_variable(struct lowering *l, const struct wgsl_declaration *variable)
{
    struct binding *binding = &l->bindings[variable->id];

    if (!variable->global && binding->place)
        return *binding->place;
    if (!variable->global)
        return (struct place){variable->type, &memories[WGSL_SPACE_FUNCTION], .id = binding->id};
    if (!binding->place)
        binding->place = declare_global(l, variable);

    struct place place = *binding->place;
    if (place.memory->is_byte_addressed) {
        place.offset = ir_u32(&l->b, 0);
        place.end = place.memory->specialized_words ? lower_count(l, place.type)
                    : place.type->size
                        ? ir_u32(&l->b, place.type->size)
                        : ir_with_bits(&l->b, IR_OP(IMul), lower_bound_length(&l->b, &place), 4);
    }
    return place;
}

struct place lower_temporary(struct lowering *l, const struct wgsl_type *type)
{
    return (struct place){type, &memories[WGSL_SPACE_FUNCTION],
                          .id = ir_variable(&l->b, lower_type(l, type), 0)};
}

struct place lower_private(struct lowering *l, const struct wgsl_type *type)
{
    return (struct place){
        type, &memories[WGSL_SPACE_PRIVATE],
        .id = ir_global_variable(&l->b, SpvStorageClassPrivate, lower_type(l, type), 0)};
}

struct ir_builder lower_function_top(const struct lowering *l)
{
    struct ir_builder top = ir_builder_for(l->ir);

    ir_place_after(&top, l->b.last_variable ? l->b.last_variable : ir_first_block(l->function));
    return top;
}

uint64_t lower_local_key(const struct lowering *l, ir_id id)
{
    return (uint64_t)l->function->result << 32 | id;
}

/* The store stands right below the definition, so a loop that indexes the value does not repeat it.
 */
static ir_id spill_computed(struct lowering *l, const struct ir_inst *definition)
{
    ir_id variable = ir_variable(&l->b, definition->type, 0);
    struct ir_builder below = lower_function_top(l);

    if (definition->op != IR_OP(FunctionParameter))
        ir_place_after(&below, definition);
    ir_store(&below, variable, definition->result);
    return variable;
}

static struct place spill_whole(struct lowering *l, const struct place *value)
{
    const struct ir_inst *definition = ir_def(l->ir, value->id);
    bool is_constant = definition->section == IR_GLOBALS;
    enum wgsl_space space =
        is_constant && !l->is_polyfill ? WGSL_SPACE_PRIVATE : WGSL_SPACE_FUNCTION;
    union map_value *variable = space == WGSL_SPACE_PRIVATE
                                    ? map_at(l->job, &l->constant_spills, value->id)
                                    : map_at(l->job, &l->spills, lower_local_key(l, value->id));

    if (!variable->number) {
        if (space == WGSL_SPACE_PRIVATE)
            variable->number =
                ir_global_variable(&l->b, SpvStorageClassPrivate, definition->type, value->id);
        else
            variable->number = is_constant ? ir_variable(&l->b, definition->type, value->id)
                                           : spill_computed(l, definition);
    }
    return (struct place){value->type, &memories[space], .id = (ir_id)variable->number};
}

/* Each use of a member makes a new OpCompositeExtract, so the whole composite is spilled, once,
 * and the member becomes a step into it. */
struct place lower_spill(struct lowering *l, const struct place *value)
{
    const struct ir_inst *definition = ir_def(l->ir, value->id);

    if (definition->op != IR_OP(CompositeExtract))
        return spill_whole(l, value);
    struct place part =
        lower_spill(l, &(struct place){value->type, .id = definition->arguments[0]});
    part.last = lower_step(l, part.last, ir_u32(&l->b, definition->arguments[1]), true);
    return part;
}

/* In the GLSL450 memory model a barrier makes only coherent writes visible (Vulkan, "Shader
 * Memory Access Ordering"). Other variables are not decorated, since Coherent turns off caching
 * on some drivers. */
void lower_finish_variables(struct lowering *l)
{
    for (uint32_t i = 0; i < l->module->globals.count; i++) {
        const struct wgsl_declaration *variable = l->module->globals.items[i];
        const struct place *place = l->bindings[variable->id].place;
        uint32_t memory = variable->space == WGSL_SPACE_STORAGE
                              ? SpvMemorySemanticsUniformMemoryMask
                              : SpvMemorySemanticsImageMemoryMask;

        if (place && l->barriers & memory && lower_storage_access(variable) == WGSL_READ_WRITE)
            ir_decorate(l->ir, place->id, SpvDecorationCoherent, IR_NONE);
    }
}
