/* A workload as the runner's dispatch or draw. */
#include "audit/device/executor/executor.h"

#include "base/macros.h"

#include <stdio.h>
#include <string.h>

_Static_assert((int)WORKLOAD_COLOR_LIMIT <= (int)RUNNER_COLOR_LIMIT, "the runner has room for all");

/* The Vulkan objects of one resource. Those that the workload does not use are not made. */
struct resource_objects {
    struct runner_buffer buffer;
    VkBufferView buffer_view;
    struct runner_image image;
    VkClearValue clear;
    VkSampler sampler;
};

/* It points into itself, and into memory that the runner owns. */
struct work {
    struct runner *runner;
    const struct workload *workload;
    struct resource_objects *objects;
    struct runner_binding *bindings; /* those of the workload that have descriptors */
    void *push_constants;
    struct runner_resources resources;

    struct runner_dispatch dispatch;
    struct runner_draw draw;
    VkSpecializationInfo specialization;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup_size;
    VkVertexInputBindingDescription vertex_binding;
    VkPipelineVertexInputStateCreateInfo vertex_input;
};

static void *bytes_of(const struct workload *workload, struct workload_range range)
{
    return range.size ? workload->data + range.offset : NULL;
}

/* --- The description, which is all that a pipeline needs --- */

static struct runner_shader describe_shader(struct work *work)
{
    const struct workload *workload = work->workload;
    bool requires_size = workload->subgroup_size && workload->stage == VK_SHADER_STAGE_COMPUTE_BIT;

    work->specialization = (VkSpecializationInfo){workload->constant_count, workload->constants,
                                                  workload->constant_values.size,
                                                  bytes_of(workload, workload->constant_values)};
    work->subgroup_size = (VkPipelineShaderStageRequiredSubgroupSizeCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = workload->subgroup_size};
    return (struct runner_shader){
        .code = workload->code.words,
        .size = workload->code.size,
        .stage = workload->stage,
        .entry = workload->entry_point,
        .specialization = workload->constant_count ? &work->specialization : NULL,
        .stage_next = requires_size ? &work->subgroup_size : NULL,
    };
}

static void describe_resources(struct work *work)
{
    const struct workload *workload = work->workload;
    /* VUID-VkPushConstantRange-size-00297 */
    uint32_t push_size = ROUND_UP(workload->push_constants.size, 4);

    work->push_constants = runner_allocate_array(work->runner, push_size, 1);
    work->resources = (struct runner_resources){work->bindings, 0, work->push_constants, push_size};
    for (uint32_t i = 0; i < workload->binding_count; i++) {
        const struct workload_binding *binding = &workload->bindings[i];

        if (binding->count)
            work->bindings[work->resources.binding_count++] = (struct runner_binding){
                .binding = i, .type = binding->type, .count = binding->count};
    }
    for (uint32_t i = 0; i < workload->resource_count; i++) {
        if (workload->resources[i].kind == WORKLOAD_IMAGE)
            work->objects[i].image = executor_describe_image(workload, i);
    }
}

static void describe_vertices(struct work *work)
{
    const struct workload *workload = work->workload;
    VkVertexInputAttributeDescription *attributes =
        runner_allocate_array(work->runner, workload->attribute_count, sizeof *attributes);

    if (!attributes || !workload->attribute_count)
        return;
    for (uint32_t i = 0; i < workload->attribute_count; i++) {
        const struct workload_attribute *attribute = &workload->attributes[i];
        attributes[i] = (VkVertexInputAttributeDescription){attribute->location, 0,
                                                            attribute->format, attribute->offset};
    }
    work->vertex_binding.stride = workload->vertices.size / WORKLOAD_VERTEX_COUNT;
    work->vertex_input = (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &work->vertex_binding,
        .vertexAttributeDescriptionCount = workload->attribute_count,
        .pVertexAttributeDescriptions = attributes,
    };
    work->draw.vertex_input = &work->vertex_input;
    work->draw.vertices = bytes_of(workload, workload->vertices);
    work->draw.vertices_size = workload->vertices.size;
}

static struct runner_image *attachment_of(struct work *work, uint32_t resource)
{
    return resource == WORKLOAD_NONE ? NULL : &work->objects[resource].image;
}

static void describe_attachments(struct work *work)
{
    const struct workload *workload = work->workload;

    for (uint32_t i = 0; i < WORKLOAD_COLOR_LIMIT; i++)
        work->draw.colors[i] = attachment_of(work, workload->colors[i]);
    work->draw.depth = attachment_of(work, workload->depth);
    for (uint32_t i = 0; i < workload->binding_count; i++) {
        const struct workload_binding *binding = &workload->bindings[i];

        if (binding->type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            continue;
        for (uint32_t k = 0; k < binding->count; k++)
            work->draw.inputs[binding->input_attachment_index + k] =
                attachment_of(work, executor_element(binding, k));
    }
}

static VkResult create_draw_pipeline(struct runner *runner, VkGraphicsPipelineCreateInfo *info,
                                     void *data, VkPipeline *pipeline)
{
    VkPipelineRasterizationStateCreateInfo rasterization = *info->pRasterizationState;
    VkPipelineDepthStencilStateCreateInfo depth = *info->pDepthStencilState;
    VkPipelineViewportStateCreateInfo viewports = *info->pViewportState;
    VkViewport viewport = {0, 0, WORKLOAD_VIEWPORT_SIZE, WORKLOAD_VIEWPORT_SIZE, 0, 1};
    VkGraphicsPipelineCreateInfo changed = *info;

    (void)data;
    rasterization.rasterizerDiscardEnable = info->stageCount == 1;
    depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
    changed.pRasterizationState = &rasterization;
    changed.pDepthStencilState = &depth;
    viewports.pViewports = &viewport;
    changed.pViewportState = &viewports;
    return vkCreateGraphicsPipelines(runner->device, VK_NULL_HANDLE, 1, &changed, NULL, pipeline);
}

static void describe_draw(struct work *work)
{
    const struct workload *workload = work->workload;

    work->draw = (struct runner_draw){
        .shaders = {describe_shader(work)},
        .resources = work->resources,
        .extent = {WORKLOAD_FRAME_SIZE, WORKLOAD_FRAME_SIZE},
        .vertex_count = WORKLOAD_VERTEX_COUNT,
        .create = create_draw_pipeline,
    };
    describe_vertices(work);
    if (workload->stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
        work->draw.shaders[1] = work->draw.shaders[0];
        work->draw.shaders[0] = (struct runner_shader){
            workload->partner.words, workload->partner.size, .stage = VK_SHADER_STAGE_VERTEX_BIT};
        describe_attachments(work);
    }
}

static bool describe_work(struct work *work, struct runner *runner, const struct workload *workload)
{
    *work = (struct work){runner, workload};
    work->objects = runner_allocate_array(runner, workload->resource_count, sizeof *work->objects);
    work->bindings = runner_allocate_array(runner, workload->binding_count, sizeof *work->bindings);
    if (!work->objects || !work->bindings)
        return false;
    describe_resources(work);
    if (workload->stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        work->dispatch = (struct runner_dispatch){describe_shader(work), work->resources};
        memcpy(work->dispatch.groups, workload->groups, sizeof workload->groups);
    } else {
        describe_draw(work);
    }
    return !runner->result;
}

/* --- Resources --- */

static void create_buffers(struct work *work)
{
    const struct workload *workload = work->workload;

    for (uint32_t i = 0; i < workload->resource_count; i++) {
        const struct workload_resource *resource = &workload->resources[i];
        struct resource_objects *objects = &work->objects[i];
        VkBufferUsageFlags usage =
            resource->kind == WORKLOAD_BUFFER ? executor_buffer_usage(workload, i) : 0;

        if (usage)
            objects->buffer =
                runner_create_buffer(work->runner, usage, NULL, resource->contents.size);
        if (usage &
            (VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT))
            objects->buffer_view =
                runner_create_buffer_view(work->runner, objects->buffer.buffer, resource->format);
    }
}

static void write_addresses(struct work *work)
{
    const struct workload *workload = work->workload;

    for (uint32_t i = 0; i < workload->address_count; i++) {
        VkBufferDeviceAddressInfo info = {
            VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
            .buffer = work->objects[workload->addresses[i].resource].buffer.buffer};
        VkDeviceAddress address = vkGetBufferDeviceAddress(work->runner->device, &info);

        memcpy(workload->data + workload->addresses[i].offset, &address, sizeof address);
    }
}

static VkSampler create_sampler(struct runner *runner, const struct workload_resource *sampler)
{
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = sampler->filter,
        .minFilter = sampler->filter,
        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = sampler->address_mode,
        .addressModeV = sampler->address_mode,
        .addressModeW = sampler->address_mode,
        .compareEnable = sampler->compares,
        .compareOp = VK_COMPARE_OP_LESS,
        .maxLod = sampler->max_lod,
    };
    return runner_create_sampler(runner, &info);
}

static void fill_resource(struct work *work, const struct workload_resource *resource,
                          struct resource_objects *objects)
{
    const VkImageUsageFlags written_by_draw =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    void *contents = bytes_of(work->workload, resource->contents);
    size_t size = resource->contents.size;

    if (resource->kind == WORKLOAD_SAMPLER) {
        objects->sampler = create_sampler(work->runner, resource);
    } else if (objects->buffer.mapped && contents) {
        memcpy(objects->buffer.mapped, contents, size);
        if (resource->is_read_back)
            runner_read_back_later(
                work->runner, (struct runner_read_back){contents, objects->buffer.mapped, size});
    } else if (objects->image.usage && contents) {
        if (resource->samples > 1)
            objects->image.clear = memcpy(&objects->clear, contents, size);
        /* The draw reads its attachments back by itself. */
        runner_use_image(work->runner, &objects->image,
                         resource->is_read_back && !(objects->image.usage & written_by_draw));
    }
}

/* An array of what VkWriteDescriptorSet takes for the binding's type. */
static const void *list_descriptors(struct work *work, const struct workload_binding *binding)
{
    union descriptor {
        VkDescriptorBufferInfo buffer;
        VkDescriptorImageInfo image;
        VkBufferView view;
    } descriptor;
    char *list = runner_allocate_array(work->runner, binding->count, sizeof descriptor);

    for (uint32_t i = 0; list && i < binding->count; i++) {
        const struct resource_objects *objects = &work->objects[executor_element(binding, i)];
        size_t size;

        if (binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
            binding->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
            descriptor.buffer = (VkDescriptorBufferInfo){objects->buffer.buffer, 0, VK_WHOLE_SIZE};
            size = sizeof descriptor.buffer;
        } else if (objects->buffer_view) {
            descriptor.view = objects->buffer_view;
            size = sizeof(VkBufferView);
        } else {
            descriptor.image = (VkDescriptorImageInfo){objects->sampler, objects->image.view,
                                                       VK_IMAGE_LAYOUT_GENERAL};
            size = sizeof descriptor.image;
        }
        if (binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
            descriptor.image.sampler =
                work->objects[binding->first_sampler + i % binding->period].sampler;
        memcpy(list + i * size, &descriptor, size);
    }
    return list;
}

/* Buffers may hold each other's addresses, so all exist before any is filled. */
static void create_resources(struct work *work)
{
    const struct workload *workload = work->workload;

    create_buffers(work);
    if (work->runner->result)
        return;
    write_addresses(work);
    for (uint32_t i = 0; i < workload->resource_count; i++)
        fill_resource(work, &workload->resources[i], &work->objects[i]);
    for (uint32_t i = 0; i < work->resources.binding_count; i++)
        work->bindings[i].descriptors =
            list_descriptors(work, &workload->bindings[work->bindings[i].binding]);
    if (work->push_constants && workload->push_constants.size)
        memcpy(work->push_constants, workload->data + workload->push_constants.offset,
               workload->push_constants.size);
}

/* --- The steps --- */

/* A lack of memory is nobody's fault, even in the compiler. */
static enum device_status status_of(VkResult result, const char *step)
{
    static const char *const compiling[] = {"vkCreateShaderModule", "vkCreateComputePipelines",
                                            "vkCreateGraphicsPipelines"};

    if (result == VK_ERROR_DEVICE_LOST)
        return DEVICE_CRASHED;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return DEVICE_UNSUPPORTED;
    for (size_t i = 0; i < COUNT_OF(compiling); i++) {
        if (!strcmp(step, compiling[i]))
            return DEVICE_REJECTED;
    }
    return DEVICE_UNSUPPORTED;
}

struct device_result executor_result(const struct executor *executor)
{
    const struct runner *runner = &executor->runner;
    struct device_result result = {DEVICE_DONE};

    if (!runner->result)
        return result;
    result.status = status_of(runner->result, runner->failed_step);
    if (result.status == DEVICE_CRASHED)
        snprintf(result.why, sizeof result.why, "the device is lost in %s", runner->failed_step);
    else if (runner->result == VK_ERROR_INCOMPATIBLE_DRIVER)
        snprintf(result.why, sizeof result.why, "no Vulkan driver is installed");
    else
        snprintf(result.why, sizeof result.why, "%s fails with VkResult %d", runner->failed_step,
                 (int)runner->result);
    return result;
}

struct device_result executor_compile(struct executor *executor, const struct workload *workload)
{
    struct runner *runner = &executor->runner;
    struct work work;

    runner_release(runner);
    if (describe_work(&work, runner, workload))
        executor->pipeline = workload->stage == VK_SHADER_STAGE_COMPUTE_BIT
                                 ? runner_create_compute_pipeline(runner, &work.dispatch)
                                 : runner_create_graphics_pipeline(runner, &work.draw);
    runner_begin(runner);
    runner_keep(runner);
    return executor_result(executor);
}

struct device_result executor_run(struct executor *executor, const struct workload *workload)
{
    struct runner *runner = &executor->runner;
    struct work work;

    if (describe_work(&work, runner, workload) && runner_restart(runner)) {
        create_resources(&work);
        if (workload->stage == VK_SHADER_STAGE_COMPUTE_BIT)
            runner_record_dispatch(runner, &work.dispatch, &executor->pipeline);
        else
            runner_record_draw(runner, &work.draw, &executor->pipeline);
        runner_finish(runner);
    }
    struct device_result result = executor_result(executor);
    runner_release_unkept(runner);
    return result;
}
