/* Entry points with what they use, overrides and features. */
#include "library/reflection.h"

#include "library/reflection_types.h"
#include "wgsl/search.h"

#include <stdlib.h>
#include <vulkan/vulkan_core.h>

#define SAME(ours, vulkans) _Static_assert((int)SHADERMEND_##ours == (int)VK_##vulkans, #ours)

SAME(STAGE_VERTEX, SHADER_STAGE_VERTEX_BIT);
SAME(STAGE_FRAGMENT, SHADER_STAGE_FRAGMENT_BIT);
SAME(STAGE_COMPUTE, SHADER_STAGE_COMPUTE_BIT);
SAME(DESCRIPTOR_SAMPLER, DESCRIPTOR_TYPE_SAMPLER);
SAME(DESCRIPTOR_SAMPLED_IMAGE, DESCRIPTOR_TYPE_SAMPLED_IMAGE);
SAME(DESCRIPTOR_STORAGE_IMAGE, DESCRIPTOR_TYPE_STORAGE_IMAGE);
SAME(DESCRIPTOR_UNIFORM_BUFFER, DESCRIPTOR_TYPE_UNIFORM_BUFFER);
SAME(DESCRIPTOR_STORAGE_BUFFER, DESCRIPTOR_TYPE_STORAGE_BUFFER);
SAME(VIEW_1D, IMAGE_VIEW_TYPE_1D);
SAME(VIEW_2D, IMAGE_VIEW_TYPE_2D);
SAME(VIEW_3D, IMAGE_VIEW_TYPE_3D);
SAME(VIEW_CUBE, IMAGE_VIEW_TYPE_CUBE);
SAME(VIEW_2D_ARRAY, IMAGE_VIEW_TYPE_2D_ARRAY);
SAME(VIEW_CUBE_ARRAY, IMAGE_VIEW_TYPE_CUBE_ARRAY);
SAME(ACCESS_READ, ACCESS_SHADER_READ_BIT);
SAME(ACCESS_WRITE, ACCESS_SHADER_WRITE_BIT);

struct reflector {
    struct reflection_store store;
    struct job *job;
    const struct wgsl_module *module;
    uint32_t features; /* a bit for each enum ir_feature */

    struct wgsl_search variables, overrides;
    struct wgsl_declarations resources, reached; /* scratch */
};

/* --- Overrides --- */

static int by_source_order(const void *a, const void *b)
{
    uint32_t left = (*(struct wgsl_declaration *const *)a)->global->index;
    uint32_t right = (*(struct wgsl_declaration *const *)b)->global->index;

    return (left > right) - (left < right);
}

static void sort(struct wgsl_declarations *list, int (*compare)(const void *, const void *))
{
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, compare);
}

/* These overrides, and those that their initializers use. */
static const struct shadermend_name *override_names(struct reflector *r,
                                                    const struct wgsl_declarations *overrides)
{
    const struct shadermend_name *names = NULL, **link = &names;

    wgsl_reach(r->module, overrides, &r->reached);
    sort(&r->reached, by_source_order);
    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &r->reached) {
        if ((*global)->kind != WGSL_DECLARATION_OVERRIDE)
            continue;
        REFLECTION_APPEND(&r->store, struct shadermend_name, name, link);
        name->name = reflection_string(&r->store, (*global)->name->text);
    }
    return names;
}

/* Those that an override-expression depends on. */
static const struct shadermend_name *overrides_in(struct reflector *r,
                                                  struct wgsl_expression *whole)
{
    VECTOR(struct wgsl_expression *) pending = {0};
    struct wgsl_declarations overrides = {0};

    VECTOR_PUSH(r->job, &pending, whole);
    while (pending.count) {
        const struct wgsl_expression *part = pending.items[--pending.count];

        if (part->phase != WGSL_PHASE_OVERRIDE)
            continue;
        if (part->kind == WGSL_EXPRESSION_IDENTIFIER)
            VECTOR_PUSH(r->job, &overrides, part->declaration);
        for (uint32_t i = 0; i < part->count; i++)
            VECTOR_PUSH(r->job, &pending, part->operands[i]);
    }
    return override_names(r, &overrides);
}

/* A pipeline's check passes over the overrides that it does not reach, and over the defaults of
 * those that have values. So the list comes from a check of the whole source. */
static void reflect_overrides(struct reflector *r, const struct shadermend_override **link)
{
    const struct wgsl_reporter *read = &r->module->reporter;
    struct wgsl_diagnostics repeated = {&r->job->arena};

    if (!r->module->overrides.count)
        return;
    const struct wgsl_module *whole =
        wgsl_check(r->job, &(struct wgsl_source){read->path, read->text, read->size}, &repeated);

    VECTOR_FOR_EACH(struct wgsl_declaration *, item, &whole->overrides) {
        const struct wgsl_expression *initializer = (*item)->initializer;

        REFLECTION_APPEND(&r->store, struct shadermend_override, override, link);
        override->name = reflection_string(&r->store, (*item)->name->text);
        override->type = reflection_type(&r->store, (*item)->type);
        override->id = (*item)->override_id;
        override->is_kept = r->module->globals.items[(*item)->global->index]->is_kept;
        override->is_required = !initializer;
        override->has_default = initializer && initializer->value;
        if (override->has_default)
            override->default_value = wgsl_is_float((*item)->type->scalar)
                                          ? initializer->value->parts[0].real
                                          : (double)initializer->value->parts[0].integer;
    }
}

/* --- Bindings --- */

static enum shadermend_descriptor_type descriptor_type_of(const struct wgsl_declaration *var)
{
    if (var->space == WGSL_SPACE_UNIFORM)
        return SHADERMEND_DESCRIPTOR_UNIFORM_BUFFER;
    if (var->space == WGSL_SPACE_STORAGE)
        return SHADERMEND_DESCRIPTOR_STORAGE_BUFFER;
    if (var->type->kind == WGSL_TYPE_SAMPLER)
        return SHADERMEND_DESCRIPTOR_SAMPLER;
    return var->type->flags & WGSL_IS_STORAGE ? SHADERMEND_DESCRIPTOR_STORAGE_IMAGE
                                              : SHADERMEND_DESCRIPTOR_SAMPLED_IMAGE;
}

static enum shadermend_access access_of(const struct wgsl_declaration *var)
{
    static const enum shadermend_access accesses[] = {
        [WGSL_READ] = SHADERMEND_ACCESS_READ,
        [WGSL_WRITE] = SHADERMEND_ACCESS_WRITE,
        [WGSL_READ_WRITE] = SHADERMEND_ACCESS_READ_WRITE,
    };

    if (var->type->flags & WGSL_IS_STORAGE)
        return accesses[var->type->access];
    return accesses[var->space == WGSL_SPACE_STORAGE ? var->access : WGSL_READ];
}

/* WebGPU's "minimum buffer binding size". An untyped buffer is read by whole words. */
static uint32_t least_size_of(const struct wgsl_type *type)
{
    if (type->kind == WGSL_TYPE_BUFFER)
        return MAX(ROUND_UP(type->size, 4), 4);
    return wgsl_is_handle(type) ? 0 : type->size;
}

static int by_bind_point(const void *a, const void *b)
{
    const struct wgsl_declaration *left = *(struct wgsl_declaration *const *)a;
    const struct wgsl_declaration *right = *(struct wgsl_declaration *const *)b;

    if (left->group != right->group)
        return left->group < right->group ? -1 : 1;
    return (left->binding > right->binding) - (left->binding < right->binding);
}

static void reflect_bindings(struct reflector *r, struct shadermend_entry_point *entry)
{
    const struct shadermend_binding **link = &entry->bindings;

    sort(&r->resources, by_bind_point);
    VECTOR_FOR_EACH(struct wgsl_declaration *, var, &r->resources) {
        REFLECTION_APPEND(&r->store, struct shadermend_binding, binding, link);
        binding->name = reflection_string(&r->store, (*var)->name->text);
        binding->type = reflection_type(&r->store, (*var)->type);
        binding->set = (*var)->group;
        binding->binding = (*var)->binding;
        binding->descriptor_type = descriptor_type_of(*var);
        binding->access = access_of(*var);
        binding->least_size = least_size_of((*var)->type);

        /* The lowering looks for this only where the target lacks it. */
        if (entry->stage == SHADERMEND_STAGE_FRAGMENT && binding->access & SHADERMEND_ACCESS_WRITE)
            r->features |= 1u << IR_FEATURE_FRAGMENT_STORES;
    }
}

/* WebGPU counts each workgroup variable in multiples of 16 bytes ("validating
 * GPUComputePipelineDescriptor"). VUID-VkPushConstantRange-size-00297 asks for those of 4. */
static void reflect_variables(struct reflector *r, const struct wgsl_declaration *function,
                              struct shadermend_entry_point *entry)
{
    const struct wgsl_declarations *used = wgsl_search_from(&r->variables, function);
    bool is_memory_known = true;

    r->resources.count = 0;
    VECTOR_FOR_EACH(struct wgsl_declaration *, var, used) {
        const struct wgsl_type *type = (*var)->type;

        if ((*var)->space == WGSL_SPACE_WORKGROUP) {
            entry->workgroup_memory_size += ROUND_UP(type->size, 16);
            is_memory_known &= !(type->flags & WGSL_HAS_OVERRIDE_SIZE);
        } else if ((*var)->space == WGSL_SPACE_IMMEDIATE) {
            entry->immediate_name = reflection_string(&r->store, (*var)->name->text);
            entry->immediate_type = reflection_type(&r->store, type);
            entry->immediate_size = ROUND_UP(type->size, 4);
        } else {
            VECTOR_PUSH(r->job, &r->resources, *var);
        }
    }
    if (!is_memory_known)
        entry->workgroup_memory_size = 0;
    reflect_bindings(r, entry);
}

/* --- Inputs and outputs --- */

struct interface {
    const struct shadermend_stage_variable **link;
    bool is_interpolated;
};

/* WGSL #interpolation gives the defaults. */
static void reflect_interpolation(const struct wgsl_io *io,
                                  struct shadermend_stage_variable *variable)
{
    enum wgsl_word sampling =
        io->interpolation == WGSL_WORD_flat ? WGSL_WORD_first : WGSL_WORD_center;

    variable->interpolation =
        wgsl_word_text(io->interpolation ? io->interpolation : WGSL_WORD_perspective);
    variable->sampling = wgsl_word_text(io->sampling ? io->sampling : sampling);
}

static void reflect_io(struct reflector *r, struct interface *interface, const char *name,
                       const struct wgsl_type *type, const struct wgsl_io *io)
{
    if (type->kind == WGSL_TYPE_STRUCT) {
        for (const struct wgsl_member *member = type->members; member < type->members + type->count;
             member++)
            reflect_io(r, interface, member->name, member->type, &member->io);
        return;
    }
    REFLECTION_APPEND(&r->store, struct shadermend_stage_variable, variable, interface->link);
    variable->name = reflection_string(&r->store, name);
    variable->type = reflection_type(&r->store, type);
    variable->location = io->location;
    variable->blend_source = io->blend_src;
    variable->is_invariant = io->invariant;
    if (io->builtin)
        variable->builtin = wgsl_word_text(io->builtin);
    else if (interface->is_interpolated)
        reflect_interpolation(io, variable);
}

static void reflect_interface(struct reflector *r, const struct wgsl_declaration *declaration,
                              struct shadermend_entry_point *entry)
{
    const struct wgsl_function *function = declaration->function;
    struct interface inputs = {&entry->inputs, function->stage == WGSL_FRAGMENT};
    struct interface outputs = {&entry->outputs, function->stage == WGSL_VERTEX};

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct wgsl_declaration *parameter = function->parameters[i];
        reflect_io(r, &inputs, parameter->name->text, parameter->type, &parameter->io);
    }
    if (declaration->type)
        reflect_io(r, &outputs, "", declaration->type, &function->result);
}

/* --- The whole --- */

static void reflect_workgroup_size(struct reflector *r, const struct wgsl_declaration *function,
                                   struct shadermend_entry_point *entry)
{
    const struct wgsl_attribute *size =
        wgsl_attribute(function->attributes, WGSL_WORD_workgroup_size);

    memcpy(entry->workgroup_size, function->function->workgroup_size, sizeof entry->workgroup_size);
    for (unsigned axis = 0; size && axis < size->count; axis++)
        entry->workgroup_size_overrides[axis] = overrides_in(r, size->arguments[axis]);
}

static void reflect_entry_points(struct reflector *r, const struct wgsl_output *output,
                                 const struct shadermend_entry_point **link)
{
    static const enum shadermend_stage stages[WGSL_STAGE_COUNT] = {
        SHADERMEND_STAGE_VERTEX, SHADERMEND_STAGE_FRAGMENT, SHADERMEND_STAGE_COMPUTE};

    for (uint32_t i = 0; i < output->entry_count; i++) {
        const struct wgsl_declaration *function = r->module->entry_points.items[i];

        REFLECTION_APPEND(&r->store, struct shadermend_entry_point, entry, link);
        entry->name = reflection_string(&r->store, function->name->text);
        entry->stage = stages[function->function->stage];
        entry->subgroup_size = output->entries[i].subgroup_size;
        entry->reads_subgroup_size = output->entries[i].reads_subgroup_size;
        entry->overrides = override_names(r, wgsl_search_from(&r->overrides, function));
        reflect_workgroup_size(r, function, entry);
        reflect_variables(r, function, entry);
        reflect_interface(r, function, entry);
    }
}

static void reflect_features(struct reflector *r, const struct shadermend_name **link)
{
    for (enum ir_feature feature = 0; feature < IR_FEATURE_COUNT; feature++) {
        if (!(r->features >> feature & 1))
            continue;
        REFLECTION_APPEND(&r->store, struct shadermend_name, name, link);
        name->name = ir_feature_name(feature);
    }
}

static bool is_reflected_variable(const struct wgsl_declaration *global, const void *unused)
{
    (void)unused;
    return global->kind == WGSL_DECLARATION_VAR && global->space != WGSL_SPACE_PRIVATE;
}

static bool is_override(const struct wgsl_declaration *global, const void *unused)
{
    (void)unused;
    return global->kind == WGSL_DECLARATION_OVERRIDE;
}

void reflection_inspect(void *request, const struct wgsl_module *module,
                        const struct wgsl_output *output)
{
    struct reflection_request *asked = request;
    struct job *job = module->reporter.job;

    /* Sizes are reported as they are without specialization. */
    if (module->at_defaults)
        module = module->at_defaults;

    struct reflector r = {{job, asked->arena}, job, module, output->features};
    struct shadermend_reflection *reflection = reflection_allocate(&r.store, sizeof *reflection);

    r.store.next_type = &reflection->types;
    r.variables = wgsl_search_for(module, is_reflected_variable, NULL);
    r.overrides = wgsl_search_for(module, is_override, NULL);
    reflect_entry_points(&r, output, &reflection->entry_points);
    reflect_overrides(&r, &reflection->overrides);
    reflect_features(&r, &reflection->features);
    asked->answer = reflection;
}
