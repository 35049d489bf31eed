/* Whether the device can take a workload. Invalid usage could look like a fault of the driver. */
#include "audit/device/executor/executor.h"
#include "base/macros.h"

#include <stdio.h>

struct examination {
    const struct executor *executor;
    const VkPhysicalDeviceLimits *limits;
    const struct workload *workload;
    struct device_result result; /* the first objection */
};

static bool demand(struct examination *exam, bool holds, const char *otherwise)
{
    if (!holds && !exam->result.status) {
        exam->result.status = DEVICE_UNSUPPORTED;
        snprintf(exam->result.why, sizeof exam->result.why, "%s", otherwise);
    }
    return !exam->result.status;
}

static void demand_at_most(struct examination *exam, uint64_t amount, uint32_t limit,
                           const char *name)
{
    char why[128];

    if (amount <= limit)
        return;
    snprintf(why, sizeof why, "it needs %llu where the device's %s is %u",
             (unsigned long long)amount, name, limit);
    demand(exam, false, why);
}

#define DEMAND_LIMIT(exam, amount, limit)                                                          \
    demand_at_most(exam, amount, (exam)->limits->limit, #limit)

static void demand_format(struct examination *exam, bool holds, VkFormat format, const char *use)
{
    char why[128];

    if (holds)
        return;
    snprintf(why, sizeof why, "the device lacks VkFormat %d for %s", (int)format, use);
    demand(exam, false, why);
}

static VkFormatProperties format_properties(const struct examination *exam, VkFormat format)
{
    VkFormatProperties properties = {0};

    if (executor_texel_size(format))
        vkGetPhysicalDeviceFormatProperties(exam->executor->runner.physical_device, format,
                                            &properties);
    return properties;
}

/* --- The workload refers only to its own parts --- */

static void demand_range(struct examination *exam, struct workload_range range)
{
    demand(exam, (uint64_t)range.offset + range.size <= exam->workload->data_size,
           "a range lies outside the workload's data");
}

static bool demand_resource(struct examination *exam, uint32_t resource,
                            enum workload_resource_kind kind)
{
    const struct workload *workload = exam->workload;

    return demand(exam,
                  resource < workload->resource_count && workload->resources[resource].kind == kind,
                  "a resource is missing or of the wrong kind");
}

static void examine_references_of_binding(struct examination *exam,
                                          const struct workload_binding *binding)
{
    enum workload_resource_kind kind = WORKLOAD_BUFFER;

    switch (binding->type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        kind = WORKLOAD_SAMPLER;
        break;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        kind = WORKLOAD_IMAGE;
        break;
    default:
        demand(exam, binding->type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
               "a descriptor has a type that the audit does not bind");
    }
    demand(exam, binding->period || !binding->count, "a binding has no resources");
    for (uint32_t i = 0; i < MIN(binding->period, binding->count) && !exam->result.status; i++) {
        demand_resource(exam, binding->first + i, kind);
        if (binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
            demand_resource(exam, binding->first_sampler + i, WORKLOAD_SAMPLER);
    }
}

static bool examine_references(struct examination *exam)
{
    const struct workload *workload = exam->workload;

    demand_range(exam, workload->constant_values);
    demand_range(exam, workload->push_constants);
    demand_range(exam, workload->vertices);
    for (uint32_t i = 0; i < workload->resource_count; i++)
        demand_range(exam, workload->resources[i].contents);
    for (uint32_t i = 0; i < workload->binding_count; i++)
        examine_references_of_binding(exam, &workload->bindings[i]);
    for (uint32_t i = 0; i < workload->address_count; i++) {
        demand_range(exam, (struct workload_range){workload->addresses[i].offset, 8});
        demand_resource(exam, workload->addresses[i].resource, WORKLOAD_BUFFER);
    }
    return !exam->result.status;
}

/* --- Resources --- */

static void examine_buffer(struct examination *exam, uint32_t resource)
{
    const struct workload_resource *buffer = &exam->workload->resources[resource];
    VkBufferUsageFlags usage = executor_buffer_usage(exam->workload, resource);
    VkFormatFeatureFlags features = format_properties(exam, buffer->format).bufferFeatures;
    uint32_t size = buffer->contents.size, texel_size = executor_texel_size(buffer->format);

    demand(exam, !usage || size >= MAX(texel_size, 1), "a buffer is empty");
    if (usage & VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)
        DEMAND_LIMIT(exam, size, maxUniformBufferRange);
    if (usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
        DEMAND_LIMIT(exam, size, maxStorageBufferRange);
    if (usage & VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT)
        demand_format(exam, features & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT, buffer->format,
                      "uniform texel buffers");
    if (usage & VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT)
        demand_format(exam, features & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT, buffer->format,
                      "storage texel buffers");
    if (texel_size)
        DEMAND_LIMIT(exam, size / texel_size, maxTexelBufferElements);
    if (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)
        demand(exam, exam->executor->runner.features.v12.bufferDeviceAddress,
               "the device lacks bufferDeviceAddress");
}

/* Some drivers answer vkGetPhysicalDeviceImageFormatProperties without a look at the usage. */
static bool has_features_for(const struct examination *exam, const struct runner_image *image)
{
    static const struct {
        VkImageUsageFlags usage;
        VkFormatFeatureFlags any_of;
    } needs[] = {
        {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
         VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
         VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
    };
    VkFormatFeatureFlags features = format_properties(exam, image->format).optimalTilingFeatures;

    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (image->usage & needs[i].usage && !(features & needs[i].any_of))
            return false;
    }
    return true;
}

static bool can_create(const struct runner *runner, const struct runner_image *image)
{
    VkImageCreateInfo info = runner_describe_image(runner, image);
    VkImageFormatProperties most;

    return !vkGetPhysicalDeviceImageFormatProperties(runner->physical_device, info.format,
                                                     info.imageType, info.tiling, info.usage,
                                                     info.flags, &most) &&
           info.extent.width <= most.maxExtent.width &&
           info.extent.height <= most.maxExtent.height &&
           info.extent.depth <= most.maxExtent.depth && info.mipLevels <= most.maxMipLevels &&
           info.arrayLayers <= most.maxArrayLayers && info.samples & most.sampleCounts;
}

/* A texel of such a format is also its VkClearValue. */
static bool has_32_bit_components(VkFormat format)
{
    return format == VK_FORMAT_D32_SFLOAT ||
           (format >= VK_FORMAT_R32_UINT && format <= VK_FORMAT_R32G32B32A32_SFLOAT);
}

static void examine_image(struct examination *exam, uint32_t resource)
{
    const struct runner *runner = &exam->executor->runner;
    const VkPhysicalDeviceFeatures *features = &runner->features.core.features;
    struct runner_image image = executor_describe_image(exam->workload, resource);
    uint32_t size = exam->workload->resources[resource].contents.size;

    if (!image.usage)
        return;
    demand_format(exam, has_features_for(exam, &image) && can_create(runner, &image), image.format,
                  "an image of this use, shape and size");
    demand(exam, image.shape != RUNNER_CUBE_ARRAY || features->imageCubeArray,
           "the device lacks imageCubeArray");
    demand(exam, size == (image.samples > 1 ? image.texel_size : runner_image_size(&image)),
           "an image's contents have the wrong size");
    if (image.samples <= 1)
        return;
    demand(exam, has_32_bit_components(image.format),
           "the audit fills multisampled images only if they have 32-bit components");
    demand(exam,
           !(image.usage & VK_IMAGE_USAGE_STORAGE_BIT) || features->shaderStorageImageMultisample,
           "the device lacks shaderStorageImageMultisample");
}

static void examine_resources(struct examination *exam)
{
    const struct workload *workload = exam->workload;
    uint64_t samplers = 0, allocations = 3; /* two pools, and the vertices */

    for (uint32_t i = 0; i < workload->resource_count; i++) {
        switch (workload->resources[i].kind) {
        case WORKLOAD_BUFFER:
            examine_buffer(exam, i);
            allocations++;
            break;
        case WORKLOAD_IMAGE:
            examine_image(exam, i);
            allocations += 2; /* with its staging buffer */
            break;
        case WORKLOAD_SAMPLER:
            demand(exam,
                   workload->resources[i].address_mode !=
                           VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE ||
                       exam->executor->runner.features.v12.samplerMirrorClampToEdge,
                   "the device lacks samplerMirrorClampToEdge");
            samplers++;
            break;
        }
    }
    DEMAND_LIMIT(exam, samplers, maxSamplerAllocationCount);
    DEMAND_LIMIT(exam, allocations, maxMemoryAllocationCount);
}

/* --- Descriptors --- */

#define TYPE(name) (1u << VK_DESCRIPTOR_TYPE_##name)

static uint64_t count_descriptors(const struct workload *workload, uint32_t types)
{
    uint64_t count = 0;

    for (uint32_t i = 0; i < workload->binding_count; i++)
        count += types >> workload->bindings[i].type & 1 ? workload->bindings[i].count : 0;
    return count;
}

/* Vulkan, "Limits". Every descriptor is in one set, and visible to every stage. */
static void examine_descriptor_counts(struct examination *exam)
{
#define DEMAND_DESCRIPTORS(limit, types)                                                           \
    DEMAND_LIMIT(exam, count_descriptors(exam->workload, types), maxPerStageDescriptor##limit);    \
    DEMAND_LIMIT(exam, count_descriptors(exam->workload, types), maxDescriptorSet##limit)

    DEMAND_DESCRIPTORS(Samplers, TYPE(SAMPLER) | TYPE(COMBINED_IMAGE_SAMPLER));
    DEMAND_DESCRIPTORS(UniformBuffers, TYPE(UNIFORM_BUFFER));
    DEMAND_DESCRIPTORS(StorageBuffers, TYPE(STORAGE_BUFFER));
    DEMAND_DESCRIPTORS(SampledImages, TYPE(COMBINED_IMAGE_SAMPLER) | TYPE(SAMPLED_IMAGE) |
                                          TYPE(UNIFORM_TEXEL_BUFFER));
    DEMAND_DESCRIPTORS(StorageImages, TYPE(STORAGE_IMAGE) | TYPE(STORAGE_TEXEL_BUFFER));
    DEMAND_DESCRIPTORS(InputAttachments, TYPE(INPUT_ATTACHMENT));
    DEMAND_LIMIT(exam, count_descriptors(exam->workload, ~TYPE(SAMPLER)), maxPerStageResources);
#undef DEMAND_DESCRIPTORS

    uint32_t per_set = exam->executor->runner.properties11.maxPerSetDescriptors;
    if (per_set)
        demand_at_most(exam, count_descriptors(exam->workload, ~0u), per_set,
                       "maxPerSetDescriptors");
}

/* Only the shader knows which image a separate sampler meets. */
static void examine_filters(struct examination *exam, const struct workload_binding *binding)
{
    const struct workload_resource *resources = exam->workload->resources;

    for (uint32_t i = 0; i < MIN(binding->period, binding->count); i++) {
        const struct workload_resource *sampler = &resources[binding->first_sampler + i];
        VkFormat format = resources[binding->first + i].format;

        if (sampler->filter == VK_FILTER_LINEAR && !sampler->compares)
            demand_format(exam,
                          format_properties(exam, format).optimalTilingFeatures &
                              VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT,
                          format, "linear filtering");
    }
}

/* --- Stages --- */

static void examine_dispatch(struct examination *exam)
{
    const VkPhysicalDeviceVulkan13Properties *subgroups = &exam->executor->properties13;
    const struct workload *workload = exam->workload;
    uint64_t invocations = 1, size = workload->subgroup_size;

    for (int i = 0; i < 3; i++) {
        demand_at_most(exam, workload->groups[i], exam->limits->maxComputeWorkGroupCount[i],
                       "maxComputeWorkGroupCount");
        demand_at_most(exam, workload->workgroup_size[i], exam->limits->maxComputeWorkGroupSize[i],
                       "maxComputeWorkGroupSize");
        invocations *= workload->workgroup_size[i];
    }
    DEMAND_LIMIT(exam, invocations, maxComputeWorkGroupInvocations);
    DEMAND_LIMIT(exam, workload->workgroup_memory_size, maxComputeSharedMemorySize);
    if (!size)
        return;
    demand(exam,
           exam->executor->runner.features.v13.subgroupSizeControl &&
               subgroups->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT &&
               size >= subgroups->minSubgroupSize && size <= subgroups->maxSubgroupSize &&
               !(size & (size - 1)),
           "the device cannot be held to this size of subgroup");
    demand_at_most(exam, (invocations + size - 1) / size, subgroups->maxComputeWorkgroupSubgroups,
                   "maxComputeWorkgroupSubgroups");
}

static void examine_vertex_stage(struct examination *exam)
{
    const struct workload *workload = exam->workload;
    uint32_t stride = workload->vertices.size / WORKLOAD_VERTEX_COUNT;

    DEMAND_LIMIT(exam, stride, maxVertexInputBindingStride);
    DEMAND_LIMIT(exam, 4 * (uint64_t)workload->varying_locations, maxVertexOutputComponents);
    for (uint32_t i = 0; i < workload->attribute_count; i++) {
        const struct workload_attribute *attribute = &workload->attributes[i];
        uint64_t size = executor_texel_size(attribute->format);

        demand_format(exam,
                      format_properties(exam, attribute->format).bufferFeatures &
                          VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT,
                      attribute->format, "vertex attributes");
        DEMAND_LIMIT(exam, attribute->location + (size + 15) / 16, maxVertexInputAttributes);
        DEMAND_LIMIT(exam, attribute->offset, maxVertexInputAttributeOffset);
        demand(exam, attribute->offset + size <= stride, "an attribute lies outside its vertex");
    }
}

static void examine_attachment(struct examination *exam, uint32_t resource)
{
    if (resource == WORKLOAD_NONE || !demand_resource(exam, resource, WORKLOAD_IMAGE))
        return;
    const struct workload_resource *image = &exam->workload->resources[resource];
    demand(exam,
           image->view_type == VK_IMAGE_VIEW_TYPE_2D && image->levels == 1 &&
               MIN(image->width, image->height) >= WORKLOAD_FRAME_SIZE,
           "an attachment is not one 2D level that covers the frame");
}

static void examine_input_attachments(struct examination *exam,
                                      const struct workload_binding *binding,
                                      uint32_t inputs[RUNNER_INPUT_LIMIT])
{
    uint64_t end = (uint64_t)binding->input_attachment_index + binding->count;

    DEMAND_LIMIT(exam, end, maxPerStageDescriptorInputAttachments);
    demand(exam, end <= RUNNER_INPUT_LIMIT, "it has more input attachments than the audit binds");
    for (uint32_t i = 0; i < binding->count && !exam->result.status; i++) {
        uint32_t resource = executor_element(binding, i);
        uint32_t *input = &inputs[binding->input_attachment_index + i];

        examine_attachment(exam, resource);
        demand(exam, *input == WORKLOAD_NONE || *input == resource,
               "two input attachments have one index");
        *input = resource;
    }
}

static void examine_fragment_stage(struct examination *exam)
{
    const struct workload *workload = exam->workload;
    uint32_t inputs[RUNNER_INPUT_LIMIT], color_count = 0;

    for (uint32_t i = 0; i < WORKLOAD_COLOR_LIMIT; i++) {
        examine_attachment(exam, workload->colors[i]);
        color_count = workload->colors[i] == WORKLOAD_NONE ? color_count : i + 1;
    }
    examine_attachment(exam, workload->depth);
    for (uint32_t i = 0; i < RUNNER_INPUT_LIMIT; i++)
        inputs[i] = WORKLOAD_NONE;
    for (uint32_t i = 0; i < workload->binding_count; i++) {
        if (workload->bindings[i].type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            examine_input_attachments(exam, &workload->bindings[i], inputs);
    }
    DEMAND_LIMIT(exam, color_count, maxColorAttachments);
    DEMAND_LIMIT(exam, color_count, maxFragmentOutputAttachments);
    DEMAND_LIMIT(exam, color_count + count_descriptors(workload, ~TYPE(SAMPLER)),
                 maxPerStageResources);
    DEMAND_LIMIT(
        exam, color_count + count_descriptors(workload, TYPE(STORAGE_BUFFER) | TYPE(STORAGE_IMAGE)),
        maxFragmentCombinedOutputResources);
    DEMAND_LIMIT(exam, 4 * (uint64_t)workload->varying_locations, maxFragmentInputComponents);
}

struct device_result executor_check(const struct executor *executor,
                                    const struct workload *workload)
{
    struct examination exam = {executor, &executor->runner.properties.limits, workload};

    if (!examine_references(&exam))
        return exam.result;
    examine_descriptor_counts(&exam);
    examine_resources(&exam);
    for (uint32_t i = 0; i < workload->binding_count; i++) {
        if (workload->bindings[i].type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
            examine_filters(&exam, &workload->bindings[i]);
    }
    DEMAND_LIMIT(&exam, workload->push_constants.size, maxPushConstantsSize);
    if (workload->stage == VK_SHADER_STAGE_COMPUTE_BIT)
        examine_dispatch(&exam);
    else
        examine_vertex_stage(&exam);
    if (workload->stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        examine_fragment_stage(&exam);
    return exam.result;
}
