#include "cli/commands/reflect/json.h"

#include "cli/frame/command.h"

#include <stdlib.h>

#define LIST_FOR_EACH(type, name, first)                                                           \
    for (const struct type *name = (first); name; name = name->next)

static const char *const stages[] = {
    [SHADERMEND_STAGE_VERTEX] = "vertex",
    [SHADERMEND_STAGE_FRAGMENT] = "fragment",
    [SHADERMEND_STAGE_COMPUTE] = "compute",
};

static const char *const descriptor_types[] = {
    [SHADERMEND_DESCRIPTOR_SAMPLER] = "sampler",
    [SHADERMEND_DESCRIPTOR_SAMPLED_IMAGE] = "sampled_image",
    [SHADERMEND_DESCRIPTOR_STORAGE_IMAGE] = "storage_image",
    [SHADERMEND_DESCRIPTOR_UNIFORM_BUFFER] = "uniform_buffer",
    [SHADERMEND_DESCRIPTOR_STORAGE_BUFFER] = "storage_buffer",
};

static const char *const view_types[] = {
    [SHADERMEND_VIEW_1D] = "1d",
    [SHADERMEND_VIEW_2D] = "2d",
    [SHADERMEND_VIEW_3D] = "3d",
    [SHADERMEND_VIEW_CUBE] = "cube",
    [SHADERMEND_VIEW_2D_ARRAY] = "2d_array",
    [SHADERMEND_VIEW_CUBE_ARRAY] = "cube_array",
};

static const char *const accesses[] = {
    [SHADERMEND_ACCESS_READ] = "read",
    [SHADERMEND_ACCESS_WRITE] = "write",
    [SHADERMEND_ACCESS_READ_WRITE] = "read_write",
};

static const char *const scalars[] = {
    [SHADERMEND_SCALAR_BOOL] = "bool", [SHADERMEND_SCALAR_I32] = "i32",
    [SHADERMEND_SCALAR_U32] = "u32",   [SHADERMEND_SCALAR_F32] = "f32",
    [SHADERMEND_SCALAR_F16] = "f16",
};

static const char *const kinds[] = {
    [SHADERMEND_TYPE_SCALAR] = "scalar",       [SHADERMEND_TYPE_VECTOR] = "vector",
    [SHADERMEND_TYPE_MATRIX] = "matrix",       [SHADERMEND_TYPE_ARRAY] = "array",
    [SHADERMEND_TYPE_STRUCTURE] = "structure", [SHADERMEND_TYPE_ATOMIC] = "atomic",
    [SHADERMEND_TYPE_BUFFER] = "buffer",
};

static void put_names(struct json_writer *json, const char *key,
                      const struct shadermend_name *names)
{
    json_open_list(json, key);
    LIST_FOR_EACH(shadermend_name, name, names)
        json_put_string(json, NULL, name->name);
    json_close(json);
}

/* --- Entry points --- */

static void put_texture(struct json_writer *json, const struct shadermend_type *type)
{
    json_put_string(json, "view_type", view_types[type->view_type]);
    json_put_string(json, "sample_type", scalars[type->scalar]);
    json_put_bool(json, "depth", type->is_depth);
    json_put_bool(json, "multisampled", type->is_multisampled);
    if (type->format) {
        json_put_string(json, "format", type->format_name);
        json_put_number(json, "vk_format", type->format);
    }
}

static void put_binding(struct json_writer *json, const struct shadermend_binding *binding)
{
    json_open_object(json, NULL);
    json_put_number(json, "set", binding->set);
    json_put_number(json, "binding", binding->binding);
    json_put_string(json, "name", binding->name);
    json_put_string(json, "descriptor_type", descriptor_types[binding->descriptor_type]);
    json_put_string(json, "type", binding->type->name);
    json_put_string(json, "access", accesses[binding->access]);
    if (binding->type->kind == SHADERMEND_TYPE_TEXTURE)
        put_texture(json, binding->type);
    else if (binding->type->kind == SHADERMEND_TYPE_SAMPLER)
        json_put_bool(json, "comparison", binding->type->is_comparison);
    else
        json_put_number(json, "least_size", binding->least_size);
    json_close(json);
}

static void put_stage_variable(struct json_writer *json,
                               const struct shadermend_stage_variable *variable)
{
    json_open_object(json, NULL);
    if (variable->builtin)
        json_put_string(json, "builtin", variable->builtin);
    else
        json_put_number(json, "location", variable->location);
    json_put_string(json, "name", variable->name);
    json_put_string(json, "type", variable->type->name);
    if (variable->interpolation) {
        json_put_string(json, "interpolation", variable->interpolation);
        json_put_string(json, "sampling", variable->sampling);
    }
    if (variable->blend_source)
        json_put_number(json, "blend_source", variable->blend_source);
    if (variable->is_invariant)
        json_put_bool(json, "invariant", true);
    json_close(json);
}

/* Those with a location go under one key, and the built-in ones under the other. */
static void put_stage_variables(struct json_writer *json, const char *key, const char *builtin_key,
                                const struct shadermend_stage_variable *variables)
{
    for (int builtins = 0; builtins < 2; builtins++) {
        json_open_list(json, builtins ? builtin_key : key);
        LIST_FOR_EACH(shadermend_stage_variable, variable, variables) {
            if (!variable->builtin == !builtins)
                put_stage_variable(json, variable);
        }
        json_close(json);
    }
}

static void put_workgroup(struct json_writer *json, const struct shadermend_entry_point *entry)
{
    json_open_list(json, "workgroup_size");
    for (size_t axis = 0; axis < COUNT_OF(entry->workgroup_size); axis++)
        json_put_number(json, NULL, entry->workgroup_size[axis]);
    json_close(json);
    json_open_list(json, "workgroup_size_overrides");
    for (size_t axis = 0; axis < COUNT_OF(entry->workgroup_size); axis++)
        put_names(json, NULL, entry->workgroup_size_overrides[axis]);
    json_close(json);
    json_put_number(json, "workgroup_memory_size", entry->workgroup_memory_size);
    json_put_number(json, "subgroup_size", entry->subgroup_size);
}

static void put_entry_point(struct json_writer *json, const struct shadermend_entry_point *entry)
{
    json_open_object(json, NULL);
    json_put_string(json, "name", entry->name);
    json_put_string(json, "stage", stages[entry->stage]);
    if (entry->stage == SHADERMEND_STAGE_COMPUTE)
        put_workgroup(json, entry);
    json_put_bool(json, "reads_subgroup_size", entry->reads_subgroup_size);

    json_open_list(json, "bindings");
    LIST_FOR_EACH(shadermend_binding, binding, entry->bindings)
        put_binding(json, binding);
    json_close(json);
    if (entry->immediate_type) {
        json_open_object(json, "immediate");
        json_put_string(json, "name", entry->immediate_name);
        json_put_string(json, "type", entry->immediate_type->name);
        json_put_number(json, "size", entry->immediate_size);
        json_close(json);
    }
    put_stage_variables(json, "inputs", "builtin_inputs", entry->inputs);
    put_stage_variables(json, "outputs", "builtin_outputs", entry->outputs);
    put_names(json, "overrides", entry->overrides);
    json_close(json);
}

/* --- Overrides and types --- */

/* With the fewest digits that give a float back. Any f32 takes at most 9, and any integer 10. */
static const char *default_text(struct arena *arena, const struct shadermend_override *override)
{
    double value = override->default_value;

    if (override->type->scalar == SHADERMEND_SCALAR_BOOL)
        return value != 0 ? "true" : "false";
    for (int digits = override->type->scalar < SHADERMEND_SCALAR_F32 ? 10 : 6;; digits++) {
        const char *text = cli_format(arena, "%.*g", digits, value);

        if (digits >= 9 || strtof(text, NULL) == (float)value)
            return text;
    }
}

static void put_override(struct json_writer *json, const struct shadermend_override *override)
{
    json_open_object(json, NULL);
    json_put_string(json, "name", override->name);
    json_put_number(json, "id", override->id);
    json_put_string(json, "type", override->type->name);
    json_put_bool(json, "required", override->is_required);
    json_put_bool(json, "kept", override->is_kept);
    if (override->has_default)
        json_put_copy(json, &(struct json){JSON_NUMBER, .key = "default",
                                           .text = default_text(json->arena, override)});
    json_close(json);
}

static void put_members(struct json_writer *json, const struct shadermend_member *members)
{
    json_open_list(json, "members");
    LIST_FOR_EACH(shadermend_member, member, members) {
        json_open_object(json, NULL);
        json_put_string(json, "name", member->name);
        json_put_string(json, "type", member->type->name);
        json_put_number(json, "offset", member->offset);
        json_put_number(json, "size", member->size);
        json_put_number(json, "alignment", member->alignment);
        json_close(json);
    }
    json_close(json);
}

static void put_type(struct json_writer *json, const struct shadermend_type *type)
{
    json_open_object(json, NULL);
    json_put_string(json, "name", type->name);
    json_put_string(json, "kind", kinds[type->kind]);
    json_put_number(json, "size", type->size);
    json_put_number(json, "alignment", type->alignment);
    if (type->is_runtime_sized)
        json_put_bool(json, "runtime_sized", true);
    if (type->element) {
        json_put_string(json, "element", type->element->name);
        json_put_number(json, "count", type->count);
        json_put_number(json, "stride", type->stride);
    }
    if (type->members)
        put_members(json, type->members);
    json_close(json);
}

const char *reflection_json(struct arena *arena, const struct shadermend_reflection *reflection)
{
    struct json_writer json = {arena};

    json_open_object(&json, NULL);
    json_open_list(&json, "entry_points");
    LIST_FOR_EACH(shadermend_entry_point, entry, reflection->entry_points)
        put_entry_point(&json, entry);
    json_close(&json);

    json_open_list(&json, "overrides");
    LIST_FOR_EACH(shadermend_override, override, reflection->overrides)
        put_override(&json, override);
    json_close(&json);

    /* A binding has all that there is to say of a texture or a sampler. */
    json_open_list(&json, "types");
    LIST_FOR_EACH(shadermend_type, type, reflection->types) {
        if (type->kind != SHADERMEND_TYPE_TEXTURE && type->kind != SHADERMEND_TYPE_SAMPLER)
            put_type(&json, type);
    }
    json_close(&json);
    put_names(&json, "features", reflection->features);
    return cli_json(&json);
}
