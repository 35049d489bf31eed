/* Variables, and the interface that the global ones make: Vulkan's "Shader Interfaces". */
#include "audit/reference/executable/loader.h"

enum {
    LOCATION_LIMIT = 64,
    DESCRIPTOR_PERIOD = 4,
};

static void define_pointer(struct loader *loader, const struct ir_inst *variable,
                           const struct type *pointee, uint32_t region, uint32_t offset)
{
    struct scalar pointer = {
        .pointee = pointee, .region = region, .offset = offset, .kind = SCALAR_POINTER};

    loader_define(loader, variable->result,
                  loader_constant(loader, loader_type(loader, variable->type), pointer));
}

/* --- Inputs and outputs --- */

static bool has(struct loader *loader, ir_id id, uint32_t member, SpvDecoration kind)
{
    return ir_find_member_decoration(loader->module, id, member, kind);
}

static void qualify(struct loader *loader, ir_id id, uint32_t member, struct varying *varying)
{
    varying->built_in =
        ir_decoration_or(loader->module, id, member, SpvDecorationBuiltIn, NO_BUILT_IN);
    varying->location =
        ir_decoration_or(loader->module, id, member, SpvDecorationLocation, varying->location);
    varying->component = ir_decoration_or(loader->module, id, member, SpvDecorationComponent, 0);
    if (member == IR_WHOLE || loader_is_decorated(loader, id, SpvDecorationBlock))
        varying->is_flat |= has(loader, id, member, SpvDecorationFlat);
    else
        varying->may_be_flat |= has(loader, id, member, SpvDecorationFlat);
    varying->is_centroid |= has(loader, id, member, SpvDecorationCentroid) ||
                            has(loader, id, member, SpvDecorationSample);
    varying->is_second_source |=
        ir_decoration_or(loader->module, id, member, SpvDecorationIndex, 0) != 0;
    if (has(loader, id, member, SpvDecorationPerVertexKHR) ||
        has(loader, id, member, SpvDecorationPerPrimitiveNV))
        loader_refuse(loader, "inputs for each vertex or for each primitive");
}

static bool is_about_subgroups(SpvBuiltIn built_in)
{
    return (built_in >= SpvBuiltInSubgroupSize &&
            built_in <= SpvBuiltInSubgroupLocalInvocationId) ||
           (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask);
}

/* Returns the next location. */
static uint32_t add_varyings(struct loader *loader, bool is_input, struct varying whole)
{
    const struct type *type = whole.type;

    if (whole.built_in == NO_BUILT_IN && type->kind > TYPE_VECTOR && type_is_composite(type)) {
        for (uint32_t i = 0; i < type->length && type->count; i++) {
            struct varying part = whole;

            part.type = type_part(type, i).type;
            part.slot += type_part(type, i).first;
            if (type->kind == TYPE_STRUCT)
                qualify(loader, type->id, i, &part);
            whole.location = add_varyings(loader, is_input, part);
        }
        return whole.location;
    }
    if (whole.built_in == NO_BUILT_IN) {
        unsigned width = ir_width(type->scalar);

        if (width != 32 && width != 16 && (is_input || loader->exe->entry.stage != IR_STAGE_VERTEX))
            loader_refuse(loader, "inputs and colours of %u bits", width);
        if (whole.location >= LOCATION_LIMIT || whole.component > IR_COMPONENT_LIMIT - type->count)
            loader_refuse(loader, "the location %u with the component %u", whole.location,
                          whole.component);
    }
    loader->exe->uses_subgroups |= is_about_subgroups(whole.built_in);
    if (is_input)
        VECTOR_PUSH(loader->job, &loader->exe->inputs, whole);
    else
        VECTOR_PUSH(loader->job, &loader->exe->outputs, whole);
    return whole.location + (whole.built_in == NO_BUILT_IN);
}

static void load_lane_variable(struct loader *loader, const struct ir_inst *inst,
                               const struct type *type)
{
    struct lane_variable variable = {
        inst->result,
        inst->arguments[0],
        loader_lane_slots(loader, type),
        loader_operand(loader, inst->argument_count > 1 ? inst->arguments[1] : 0),
    };

    define_pointer(loader, inst, type, REGION_OF_LANE, variable.place.slot);
    if (inst->parent)
        return;
    VECTOR_PUSH(loader->job, &loader->exe->globals, variable);
    if (variable.storage == SpvStorageClassInput || variable.storage == SpvStorageClassOutput) {
        struct varying whole = {type, variable.place.slot};

        qualify(loader, inst->result, IR_WHOLE, &whole);
        add_varyings(loader, variable.storage == SpvStorageClassInput, whole);
    }
}

struct operand loader_local_place(struct loader *loader, const struct ir_inst *variable)
{
    const struct scalar *pointer =
        &loader->exe->constants.items[loader_operand(loader, variable->result).slot];

    return (struct operand){pointer->pointee, pointer->offset};
}

/* --- Resources --- */

static bool is_coherent(struct loader *loader, ir_id id)
{
    IR_FOR_EACH_DECORATION(decoration, loader->module, id) {
        if (decoration->kind == SpvDecorationCoherent || decoration->kind == SpvDecorationVolatile)
            return true;
    }
    return false;
}

static uint64_t packed_size(const struct type *type)
{
    uint64_t size = 0;

    if (type->kind != TYPE_STRUCT)
        return type_is_composite(type) ? type->length * packed_size(type->element) : type->size;
    for (uint32_t i = 0; i < type->length && size < TYPE_SIZE_LIMIT && type->count; i++)
        size += packed_size(type->members[i].type);
    return size;
}

/* Workgroup variables that are blocks all start at one address. */
static const struct resource *aliased_block(struct loader *loader, const struct resource *resource)
{
    if (resource->storage != SpvStorageClassWorkgroup ||
        !loader_is_decorated(loader, resource->type->id, SpvDecorationBlock))
        return NULL;
    VECTOR_FOR_EACH(const struct resource, other, &loader->exe->resources) {
        if (other->storage == SpvStorageClassWorkgroup)
            return other;
    }
    return NULL;
}

static void load_resource(struct loader *loader, const struct ir_inst *inst,
                          const struct type *type)
{
    struct executable *exe = loader->exe;
    struct resource resource = {
        inst->result,     inst->arguments[0], ir_descriptor_of(loader->b, inst), type, 1, 1,
        exe->region_count};

    if (resource.descriptor && (type->kind == TYPE_ARRAY || type->kind == TYPE_RUNTIME_ARRAY)) {
        struct type *array = job_copy(loader->job, type, 1, sizeof *type);

        array->is_descriptor_array = true;
        resource.type = type->element;
        resource.count = array->length;
        resource.period = array->length ? MIN(array->length, DESCRIPTOR_PERIOD) : DESCRIPTOR_PERIOD;
        type = array;
    }
    if (!resource.descriptor && resource.storage != SpvStorageClassWorkgroup &&
        resource.storage != SpvStorageClassPushConstant)
        loader_refuse(loader, "the kind of the variable %%%u", inst->result);
    if (resource.descriptor && resource.type->kind != TYPE_STRUCT &&
        type_is_composite(resource.type))
        loader_refuse(loader, "arrays of arrays of descriptors");

    resource.input_attachment_index = ir_decoration_or(loader->module, inst->result, IR_WHOLE,
                                                       SpvDecorationInputAttachmentIndex, 0);
    resource.is_relaxed = loader_is_decorated(loader, inst->result, SpvDecorationRelaxedPrecision);
    resource.is_zeroed = inst->argument_count > 1;
    resource.is_coherent = resource.storage == SpvStorageClassWorkgroup ||
                           ir_has_capability(loader->module, SpvCapabilityVulkanMemoryModel) ||
                           is_coherent(loader, inst->result) ||
                           is_coherent(loader, resource.type->id);

    const struct resource *alias = aliased_block(loader, &resource);
    if (alias) {
        exe->workgroup_bytes = MAX(exe->workgroup_bytes, type->size);
        define_pointer(loader, inst, type, alias->first_region, 0);
        return;
    }
    if (resource.storage == SpvStorageClassWorkgroup)
        exe->workgroup_bytes += type->count < TYPE_SIZE_LIMIT ? packed_size(type) : UINT32_MAX;
    define_pointer(loader, inst, type, resource.first_region, 0);
    exe->region_count += resource.period;
    VECTOR_PUSH(loader->job, &exe->resources, resource);
    map_at(loader->job, &loader->resources, inst->result)->number = exe->resources.count;
}

void load_variable(struct loader *loader, const struct ir_inst *variable)
{
    const struct type *pointer = loader_type(loader, variable->type), *type = pointer->element;
    SpvStorageClass storage = variable->arguments[0];

    if (pointer->kind != TYPE_POINTER || type->kind <= TYPE_VOID)
        loader_refuse(loader, "the type of the variable %%%u", variable->result);
    if (loader_is_decorated(loader, variable->result, SpvDecorationRelaxedPrecision))
        type = loader_relaxed_type(loader, type);
    if (variable->parent || storage == SpvStorageClassPrivate || storage == SpvStorageClassInput ||
        storage == SpvStorageClassOutput)
        load_lane_variable(loader, variable, type);
    else
        load_resource(loader, variable, type);
}
