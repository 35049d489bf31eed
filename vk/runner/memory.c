/* Buffers and images. */
#include "vk/runner/internal.h"

#include <string.h>

VkDeviceMemory runner_allocate(struct runner *runner, const VkMemoryRequirements *requirements,
                               VkMemoryPropertyFlags properties, const void *next)
{
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, requirements->size};
    VkPhysicalDeviceMemoryProperties available;
    VkDeviceMemory memory = VK_NULL_HANDLE;

    /* Vulkan promises a host-coherent type for every buffer, and some type for every image. */
    vkGetPhysicalDeviceMemoryProperties(runner->physical_device, &available);
    while (info.memoryTypeIndex + 1 < available.memoryTypeCount &&
           (!(requirements->memoryTypeBits >> info.memoryTypeIndex & 1) ||
            (available.memoryTypes[info.memoryTypeIndex].propertyFlags & properties) != properties))
        info.memoryTypeIndex++;
    RUNNER_CREATE(runner, vkAllocateMemory, DEVICE_MEMORY, &info, &memory);
    return memory;
}

struct runner_buffer runner_create_buffer(struct runner *runner, VkBufferUsageFlags usage,
                                          const void *bytes, size_t size)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkMemoryAllocateFlagsInfo addressable = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    struct runner_buffer made = {0};
    VkMemoryRequirements requirements;

    RUNNER_CREATE(runner, vkCreateBuffer, BUFFER, &info, &made.buffer);
    if (runner->result)
        return made;
    vkGetBufferMemoryRequirements(runner->device, made.buffer, &requirements);
    VkDeviceMemory memory =
        runner_allocate(runner, &requirements,
                        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                            runner->options.buffer_memory,
                        usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &addressable : NULL);
    if (!RUNNER_CALL(runner, vkBindBufferMemory, runner->device, made.buffer, memory, 0) ||
        !RUNNER_CALL(runner, vkMapMemory, runner->device, memory, 0, size, 0, &made.mapped))
        return made;
    if (bytes)
        memcpy(made.mapped, bytes, size);
    else
        memset(made.mapped, 0, size);
    return made;
}

static const struct {
    VkImageType image;
    VkImageViewType view;
    VkImageCreateFlags flags;
} shapes[] = {
    [RUNNER_2D] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D},
    [RUNNER_2D_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    [RUNNER_1D] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D},
    [RUNNER_3D] = {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
    [RUNNER_CUBE] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE,
                     VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
    [RUNNER_CUBE_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
                           VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
};

static VkImageSubresourceRange whole_range(const struct runner_image *image)
{
    bool is_depth = image->format == VK_FORMAT_D16_UNORM || image->format == VK_FORMAT_D32_SFLOAT;
    return (VkImageSubresourceRange){
        .aspectMask = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .levelCount = runner_at_least_one(image->levels),
        .layerCount = runner_at_least_one(image->layers),
    };
}

static VkExtent3D level_extent(const struct runner_image *image, uint32_t level)
{
    return (VkExtent3D){runner_at_least_one(image->width >> level),
                        runner_at_least_one(image->height >> level),
                        runner_at_least_one(image->depth >> level)};
}

/* Where a level starts among the texels, in bytes. */
static size_t level_offset(const struct runner_image *image, uint32_t level)
{
    size_t texels = 0;
    for (uint32_t i = 0; i < level; i++) {
        VkExtent3D extent = level_extent(image, i);
        texels += (size_t)extent.width * extent.height * extent.depth;
    }
    return texels * runner_at_least_one(image->layers) * image->texel_size;
}

static VkBufferImageCopy level_region(const struct runner_image *image, uint32_t level)
{
    VkImageSubresourceRange range = whole_range(image);
    return (VkBufferImageCopy){
        .bufferOffset = level_offset(image, level),
        .imageSubresource = {range.aspectMask, level, 0, range.layerCount},
        .imageExtent = level_extent(image, level),
    };
}

/* Every use that the format and the shape allow. */
static VkImageUsageFlags image_usage(const struct runner *runner, const struct runner_image *image)
{
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkFormatProperties format;

    vkGetPhysicalDeviceFormatProperties(runner->physical_device, image->format, &format);
    VkFormatFeatureFlags features = format.optimalTilingFeatures;
    if (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)
        usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    if (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT && image->samples <= 1)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT && image->shape == RUNNER_2D)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT && image->shape == RUNNER_2D)
        usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return usage;
}

static void create_image(struct runner *runner, struct runner_image *image)
{
    VkImageSubresourceRange range = whole_range(image);
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = shapes[image->shape].flags,
        .imageType = shapes[image->shape].image,
        .format = image->format,
        .extent = level_extent(image, 0),
        .mipLevels = range.levelCount,
        .arrayLayers = range.layerCount,
        .samples = runner_at_least_one(image->samples),
        .usage = image_usage(runner, image),
    };
    VkMemoryRequirements requirements;

    RUNNER_CREATE(runner, vkCreateImage, IMAGE, &info, &image->image);
    if (runner->result)
        return;
    vkGetImageMemoryRequirements(runner->device, image->image, &requirements);
    VkDeviceMemory memory = runner_allocate(runner, &requirements, 0, NULL);
    if (!RUNNER_CALL(runner, vkBindImageMemory, runner->device, image->image, memory, 0))
        return;

    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->image,
        .viewType = shapes[image->shape].view,
        .format = image->format,
        .subresourceRange = range,
    };
    RUNNER_CREATE(runner, vkCreateImageView, IMAGE_VIEW, &view, &image->view);
}

static void record_upload(struct runner *runner, const struct runner_image *image, VkBuffer texels)
{
    VkImageSubresourceRange range = whole_range(image);
    VkImageMemoryBarrier transition = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->image,
        .subresourceRange = range,
    };
    vkCmdPipelineBarrier(runner->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &transition);

    if (texels) {
        for (uint32_t level = 0; level < range.levelCount; level++) {
            VkBufferImageCopy region = level_region(image, level);
            vkCmdCopyBufferToImage(runner->commands, texels, image->image, VK_IMAGE_LAYOUT_GENERAL,
                                   1, &region);
        }
    } else if (range.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT) {
        vkCmdClearDepthStencilImage(runner->commands, image->image, VK_IMAGE_LAYOUT_GENERAL,
                                    &(VkClearDepthStencilValue){1, 0}, 1, &range);
    } else {
        vkCmdClearColorImage(runner->commands, image->image, VK_IMAGE_LAYOUT_GENERAL,
                             &(VkClearColorValue){{0}}, 1, &range);
    }
    runner_record_barrier(runner);
}

void runner_record_download(struct runner *runner, const struct runner_image *image,
                            VkBuffer buffer)
{
    for (uint32_t level = 0; level < runner_at_least_one(image->levels); level++) {
        VkBufferImageCopy region = level_region(image, level);
        vkCmdCopyImageToBuffer(runner->commands, image->image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1,
                               &region);
    }
}

void runner_use_image(struct runner *runner, struct runner_image *image, bool read_back)
{
    size_t size = level_offset(image, runner_at_least_one(image->levels));
    struct runner_buffer staging = {0};

    if (image->texels)
        staging = runner_create_buffer(
            runner, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
            image->texels, size);
    if (!image->image) {
        create_image(runner, image);
        if (!runner->result)
            record_upload(runner, image, staging.buffer);
    }
    if (read_back && image->texels)
        runner_read_back_later(runner, (struct runner_read_back){image->texels, staging.mapped,
                                                                 size, image, staging.buffer});
}
