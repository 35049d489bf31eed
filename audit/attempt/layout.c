/* From a run's regions and cells to a workload. */
#include "audit/attempt/attempt.h"

enum {
    ALIGNMENT = 16,

    /* A larger buffer is cut off a little after its last cell, unless the shader measures it. */
    WHOLE_BUFFER_LIMIT = 64 << 10,
    BUFFER_MARGIN = 256,
};

static const VkDescriptorType descriptor_types[IR_DESCRIPTOR_COUNT] = {
    [IR_DESCRIPTOR_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [IR_DESCRIPTOR_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [IR_DESCRIPTOR_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [IR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [IR_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    [IR_DESCRIPTOR_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [IR_DESCRIPTOR_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [IR_DESCRIPTOR_INPUT_ATTACHMENT] = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
};

struct layout {
    struct job *job;
    struct attempt *attempt;
    struct workload *workload;
    const struct run *run;
    const struct executable *exe;

    VECTOR(struct workload_resource) resources;
    uint32_t *resource_of; /* by region */
};

/* --- Data --- */

static struct workload_range take(struct layout *layout, uint32_t size)
{
    struct workload_range range = {layout->workload->data_size, size};

    if (size > INPUT_RUN_MEMORY_LIMIT - range.offset)
        job_fail(layout->job, FAILURE_LIMIT,
                 "its buffers and images need more memory than the limit");
    layout->workload->data_size += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return range;
}

static uint32_t size_on_device(const struct region *region)
{
    const struct resource *resource = region->resource;

    if (resource && resource->storage == SpvStorageClassWorkgroup)
        return 0;
    if (region->image.format || (resource && resource->uses & USE_MEASURED))
        return region->size;
    if (region->size <= WHOLE_BUFFER_LIMIT && !(resource && type_runtime_array(resource->type)))
        return region->size;
    return MIN(region->size, (region->extent + BUFFER_MARGIN) / ALIGNMENT * ALIGNMENT);
}

/* What the shader was not to read differs from what it was, so that a wrong address shows. The
 * words are floats from 1/4 to 1, which suit every format. A lane that the reference has lost does
 * read them, and zeros are then the least likely to lead it astray. */
static void fill_untouched(struct layout *layout)
{
    uint32_t *words = (uint32_t *)layout->workload->data;
    uint32_t state = (uint32_t)layout->attempt->input->seed;

    for (uint32_t i = 0; i < layout->workload->data_size / sizeof *words; i++) {
        state = state * 1664525 + 1013904223;
        words[i] = 0x3e800000 + (state >> 8);
    }
    for (uint32_t i = 0; layout->run->dropped_lanes && i < layout->run->region_count; i++) {
        struct workload_range range = layout->attempt->ranges[i];

        if (layout->run->regions[i].kind < REGION_VERTICES)
            memset(layout->workload->data + range.offset, 0, range.size);
    }
}

static void put_cells(struct layout *layout)
{
    VECTOR(struct workload_address) addresses = {0};

    VECTOR_FOR_EACH(struct cell *const, item, &layout->run->cells) {
        const struct cell *cell = *item;
        uint32_t offset = layout->attempt->ranges[cell->region].offset + cell->offset;

        if (cell->is_input)
            memcpy(layout->workload->data + offset, &cell->initial, cell->input_size);
        if (cell->is_address && cell->initial)
            VECTOR_PUSH(layout->job, &addresses,
                        (struct workload_address){offset, layout->resource_of[cell->initial]});
    }
    layout->workload->addresses = addresses.items;
    layout->workload->address_count = addresses.count;
}

/* --- Resources --- */

static uint32_t add(struct layout *layout, struct workload_resource resource)
{
    VECTOR_PUSH(layout->job, &layout->resources, resource);
    return layout->resources.count - 1;
}

static VkImageViewType view_type_of(const struct image_type *type)
{
    switch (type->dim) {
    case SpvDim1D:
        return type->is_arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case SpvDim3D:
        return VK_IMAGE_VIEW_TYPE_3D;
    case SpvDimCube:
        return type->is_arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default:
        return type->is_arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

static uint32_t add_memory(struct layout *layout, uint32_t index)
{
    static const struct image_type attachment = {SpvDim2D};
    const struct region *region = &layout->run->regions[index];
    const struct image *image = &region->image;
    const struct image_type *type = region->resource ? &region->resource->type->image : &attachment;
    struct workload_resource resource = {
        image->format && type->dim != SpvDimBuffer ? WORKLOAD_IMAGE : WORKLOAD_BUFFER,
        layout->attempt->ranges[index],
        .is_read_back =
            (!region->resource || region->resource->uses & USE_WRITTEN) && image->samples <= 1,
        .format = image->format ? image->format->format : VK_FORMAT_UNDEFINED,
    };

    if (resource.kind == WORKLOAD_IMAGE) {
        resource.view_type = view_type_of(type);
        resource.width = image->size[0];
        resource.height = image->size[1];
        resource.depth = image->size[2];
        resource.levels = image->levels;
        resource.samples = image->samples;
        resource.layers = image->layers;
    }
    return layout->resource_of[index] = add(layout, resource);
}

static void add_sampler(struct layout *layout, const struct sampler *sampler)
{
    static const VkSamplerAddressMode modes[] = {
        [ADDRESS_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [ADDRESS_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
        [ADDRESS_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };

    add(layout,
        (struct workload_resource){
            WORKLOAD_SAMPLER, .filter = sampler->is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
            .address_mode = modes[sampler->address_mode], .compares = sampler->compares,
            .max_lod = VK_LOD_CLAMP_NONE});
}

static struct workload_binding add_binding(struct layout *layout, const struct resource *resource)
{
    struct workload_binding binding = {descriptor_types[resource->descriptor],
                                       layout->run->regions[resource->first_region].descriptors,
                                       layout->resources.count, .period = resource->period,
                                       .input_attachment_index = resource->input_attachment_index};
    bool has_sampler = resource->descriptor <= IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;

    for (uint32_t i = 0; resource->descriptor != IR_DESCRIPTOR_SAMPLER && i < resource->period; i++)
        add_memory(layout, resource->first_region + i);
    binding.first_sampler = layout->resources.count;
    for (uint32_t i = 0; has_sampler && i < resource->period; i++)
        add_sampler(layout, &layout->run->regions[resource->first_region + i].sampler);
    return binding;
}

static void add_resources(struct layout *layout)
{
    struct workload *workload = layout->workload;
    VECTOR(struct workload_binding) bindings = {0};

    VECTOR_FOR_EACH(const struct resource, resource, &layout->exe->resources) {
        if (resource->descriptor) {
            struct workload_binding binding = add_binding(layout, resource);

            VECTOR_PUSH(layout->job, &bindings, binding);
        } else if (resource->storage == SpvStorageClassPushConstant) {
            workload->push_constants = layout->attempt->ranges[resource->first_region];
        }
    }
    workload->bindings = bindings.items;
    workload->binding_count = bindings.count;

    workload->depth = WORKLOAD_NONE;
    for (uint32_t i = 0; i < WORKLOAD_COLOR_LIMIT; i++)
        workload->colors[i] = WORKLOAD_NONE;
    for (uint32_t i = layout->exe->region_count; i < layout->run->region_count; i++) {
        const struct region *region = &layout->run->regions[i];

        if (region->kind == REGION_COLOR && region->element >= WORKLOAD_COLOR_LIMIT)
            job_fail(layout->job, FAILURE_UNSUPPORTED, "it has a colour beyond location %d",
                     WORKLOAD_COLOR_LIMIT - 1);
        if (region->kind == REGION_VERTICES)
            workload->vertices = layout->attempt->ranges[i];
        else if (region->kind == REGION_COLOR)
            workload->colors[region->element] = add_memory(layout, i);
        else if (region->kind == REGION_DEPTH)
            workload->depth = add_memory(layout, i);
        else
            add_memory(layout, i);
    }
    workload->resources = layout->resources.items;
    workload->resource_count = layout->resources.count;
}

/* --- Vertices --- */

static VkFormat attribute_format(enum ir_scalar scalar)
{
    return scalar == IR_F16   ? VK_FORMAT_R16G16B16A16_SFLOAT
           : scalar == IR_U16 ? VK_FORMAT_R16G16B16A16_UINT
           : scalar == IR_I16 ? VK_FORMAT_R16G16B16A16_SINT
                              : texel_format_for(scalar, false)->format;
}

static void put_positions(struct layout *layout)
{
    uint8_t *first = layout->workload->data + layout->workload->vertices.offset +
                     (size_t)layout->attempt->harness->position_location * LOCATION_SIZE;
    double corners[VERTEX_COUNT][3];

    double w = input_triangle(layout->attempt->input, corners);
    for (size_t i = 0; i < VERTEX_COUNT; i++) {
        float position[4] = {(float)((corners[i][0] * 2 / WORKLOAD_VIEWPORT_SIZE - 1) * w),
                             (float)((corners[i][1] * 2 / WORKLOAD_VIEWPORT_SIZE - 1) * w),
                             (float)(corners[i][2] * w), (float)w};

        memcpy(first + i * VERTEX_SIZE, position, sizeof position);
    }
}

static void add_attributes(struct layout *layout)
{
    struct workload *workload = layout->workload;
    VECTOR(struct workload_attribute) attributes = {0};
    uint32_t position = layout->attempt->harness->position_location;
    uint64_t taken = 0;

    VECTOR_FOR_EACH(const struct varying, input, &layout->exe->inputs) {
        if (input->built_in != NO_BUILT_IN || taken >> input->location & 1)
            continue;
        taken |= UINT64_C(1) << input->location;
        VECTOR_PUSH(layout->job, &attributes,
                    (struct workload_attribute){input->location,
                                                attribute_format(input->type->scalar),
                                                input->location * LOCATION_SIZE});
    }
    if (workload->stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
        VECTOR_PUSH(layout->job, &attributes,
                    (struct workload_attribute){position, attribute_format(IR_F32),
                                                position * LOCATION_SIZE});
        put_positions(layout);
    }
    workload->attributes = attributes.items;
    workload->attribute_count = attributes.count;

    bool is_vertex = workload->stage == VK_SHADER_STAGE_VERTEX_BIT;
    const struct varying *between =
        is_vertex ? layout->exe->outputs.items : layout->exe->inputs.items;
    for (uint32_t i = 0; i < (is_vertex ? layout->exe->outputs.count : layout->exe->inputs.count);
         i++) {
        if (between[i].built_in == NO_BUILT_IN)
            workload->varying_locations = MAX(workload->varying_locations, between[i].location + 1);
    }
}

/* --- The pipeline --- */

static void put_constants(struct layout *layout, struct specialization specialization)
{
    struct workload *workload = layout->workload;
    VkSpecializationMapEntry *entries =
        JOB_NEW_ARRAY(layout->job, VkSpecializationMapEntry, specialization.count + 1);

    for (uint32_t i = 0; i < specialization.count; i++) {
        const struct specialization_value *value = &specialization.values[i];

        entries[i] = (VkSpecializationMapEntry){value->id, i * sizeof value->bits, value->size};
        memcpy(workload->data + workload->constant_values.offset + entries[i].offset, &value->bits,
               sizeof value->bits);
    }
    workload->constants = entries;
    workload->constant_count = specialization.count;
}

void attempt_lay_out(struct attempt *attempt)
{
    const struct harness *harness = attempt->harness;
    const struct executable *exe = harness->exe;
    const struct audit_device_facts *facts = audit_device_facts(attempt->device);
    const struct run *run = attempt->run;
    struct workload *workload = &attempt->workload;
    struct layout layout = {&attempt->job, attempt, workload, run, exe};
    bool is_compute = exe->entry.stage == IR_STAGE_COMPUTE;

    *workload = (struct workload){
        is_compute                              ? VK_SHADER_STAGE_COMPUTE_BIT
        : exe->entry.stage == IR_STAGE_FRAGMENT ? VK_SHADER_STAGE_FRAGMENT_BIT
                                                : VK_SHADER_STAGE_VERTEX_BIT,
        workload_code_of((attempt->instead ? attempt->instead : harness)->code),
        workload_code_of(harness->partner),
        harness->subject.entry_point,
        {attempt->input->groups, 1, 1},
        .only_compiles = run->status != RUN_COMPLETE || (run->dropped_lanes && exe->has_loops),
        .subgroup_size = is_compute && exe->uses_subgroups && facts->can_require_subgroup_size
                             ? facts->subgroup_size
                             : 0,
        .workgroup_memory_size = (uint32_t)MIN(exe->workgroup_bytes, UINT32_MAX),
    };
    memcpy(workload->workgroup_size, exe->workgroup_size, sizeof exe->workgroup_size);

    attempt->ranges = JOB_NEW_ARRAY(layout.job, struct workload_range, run->region_count);
    layout.resource_of = JOB_NEW_ARRAY(layout.job, uint32_t, run->region_count);
    for (uint32_t i = 0; i < run->region_count; i++)
        attempt->ranges[i] = take(&layout, size_on_device(&run->regions[i]));
    workload->constant_values =
        take(&layout, harness->subject.specialization.count * sizeof(uint64_t));
    workload->data_size = MAX(workload->data_size, ALIGNMENT);
    workload->data = job_allocate(layout.job, workload->data_size, 1);

    fill_untouched(&layout);
    add_resources(&layout);
    put_cells(&layout);
    put_constants(&layout, harness->subject.specialization);
    if (!is_compute)
        add_attributes(&layout);
}
