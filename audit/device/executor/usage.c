/* What a workload's resources are in Vulkan's terms. */
#include "audit/device/executor/executor.h"
#include "base/macros.h"

uint32_t executor_texel_size(VkFormat format)
{
    /* Each row reaches from the row before it to `last`, in the order of VkFormat. */
    static const struct {
        VkFormat last;
        uint32_t size;
    } sizes[] = {
        {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 0},
        {VK_FORMAT_R8_SRGB, 1},
        {VK_FORMAT_R8G8_SRGB, 2},
        {VK_FORMAT_B8G8R8_SRGB, 3},
        {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
        {VK_FORMAT_R16_SFLOAT, 2},
        {VK_FORMAT_R16G16_SFLOAT, 4},
        {VK_FORMAT_R16G16B16_SFLOAT, 6},
        {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
        {VK_FORMAT_R32_SFLOAT, 4},
        {VK_FORMAT_R32G32_SFLOAT, 8},
        {VK_FORMAT_R32G32B32_SFLOAT, 12},
        {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
        {VK_FORMAT_R64_SFLOAT, 8},
        {VK_FORMAT_R64G64_SFLOAT, 16},
        {VK_FORMAT_R64G64B64_SFLOAT, 24},
        {VK_FORMAT_R64G64B64A64_SFLOAT, 32},
        {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4},
        {VK_FORMAT_D16_UNORM, 2},
        {VK_FORMAT_X8_D24_UNORM_PACK32, 0},
        {VK_FORMAT_D32_SFLOAT, 4},
    };

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (format <= sizes[i].last)
            return sizes[i].size;
    }
    return 0;
}

/* A VkImageUsageFlags or a VkBufferUsageFlags, as the resource is an image or a buffer. */
static VkFlags usage_in_bindings(const struct workload *workload, uint32_t resource)
{
    static const VkFlags usages[] = {
        [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = VK_IMAGE_USAGE_SAMPLED_BIT,
        [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = VK_IMAGE_USAGE_SAMPLED_BIT,
        [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = VK_IMAGE_USAGE_STORAGE_BIT,
        [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
        [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT,
        [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
        [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
        [VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT] = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    };
    VkFlags usage = 0;

    for (uint32_t i = 0; i < workload->binding_count; i++) {
        const struct workload_binding *binding = &workload->bindings[i];

        if (resource - binding->first < MIN(binding->period, binding->count))
            usage |= usages[binding->type];
    }
    return usage;
}

VkBufferUsageFlags executor_buffer_usage(const struct workload *workload, uint32_t resource)
{
    VkBufferUsageFlags usage = usage_in_bindings(workload, resource);

    for (uint32_t i = 0; i < workload->address_count; i++) {
        if (workload->addresses[i].resource == resource)
            usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    }
    return usage;
}

static VkImageUsageFlags usage_as_attachment(const struct workload *workload, uint32_t resource)
{
    if (workload->stage != VK_SHADER_STAGE_FRAGMENT_BIT)
        return 0;
    for (uint32_t i = 0; i < WORKLOAD_COLOR_LIMIT; i++) {
        if (workload->colors[i] == resource)
            return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    return workload->depth == resource ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : 0;
}

struct runner_image executor_describe_image(const struct workload *workload, uint32_t resource)
{
    static const enum runner_shape shapes_of_views[] = {
        [VK_IMAGE_VIEW_TYPE_1D] = RUNNER_1D,
        [VK_IMAGE_VIEW_TYPE_2D] = RUNNER_2D,
        [VK_IMAGE_VIEW_TYPE_3D] = RUNNER_3D,
        [VK_IMAGE_VIEW_TYPE_CUBE] = RUNNER_CUBE,
        [VK_IMAGE_VIEW_TYPE_1D_ARRAY] = RUNNER_1D_ARRAY,
        [VK_IMAGE_VIEW_TYPE_2D_ARRAY] = RUNNER_2D_ARRAY,
        [VK_IMAGE_VIEW_TYPE_CUBE_ARRAY] = RUNNER_CUBE_ARRAY,
    };
    const struct workload_resource *image = &workload->resources[resource];

    return (struct runner_image){
        .format = image->format,
        .width = image->width,
        .height = image->height,
        .depth = image->depth,
        .layers = image->layers,
        .levels = image->levels,
        .samples = image->samples,
        .shape = shapes_of_views[image->view_type],
        .usage = usage_in_bindings(workload, resource) | usage_as_attachment(workload, resource),
        .texels = image->samples > 1 ? NULL : workload->data + image->contents.offset,
        .texel_size = executor_texel_size(image->format),
    };
}
