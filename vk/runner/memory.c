/* Buffers and images. */
#include "vk/runner/internal.h"

#include <string.h>

/* Enough for whatever a shader may assume of a buffer's device address. */
enum { POOL_ALIGNMENT = 256 };

/* Vulkan promises a host-coherent type for every buffer, and a device-local one for every image. */
static uint32_t choose_memory_type(const struct runner *runner, uint32_t types,
                                   VkMemoryPropertyFlags properties)
{
    VkPhysicalDeviceMemoryProperties available;
    uint32_t type = 0;

    vkGetPhysicalDeviceMemoryProperties(runner->physical_device, &available);
    while (type + 1 < available.memoryTypeCount &&
           (!(types >> type & 1) ||
            (available.memoryTypes[type].propertyFlags & properties) != properties))
        type++;
    return type;
}

struct memory_request {
    VkMemoryRequirements requirements;
    VkMemoryPropertyFlags properties;
    bool has_address;
};

static struct runner_pool create_pool(struct runner *runner, const struct memory_request *request,
                                      VkDeviceSize size)
{
    uint32_t type =
        choose_memory_type(runner, request->requirements.memoryTypeBits, request->properties);
    VkMemoryAllocateFlagsInfo addressable = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 request->has_address ? &addressable : NULL, size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    void *mapped = NULL;

    if (!RUNNER_CALL(runner, vkAllocateMemory, runner->device, &info, NULL, &memory))
        return (struct runner_pool){0};
    if (request->properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT &&
        !RUNNER_CALL(runner, vkMapMemory, runner->device, memory, 0, size, 0, &mapped)) {
        vkFreeMemory(runner->device, memory, NULL);
        return (struct runner_pool){0};
    }
    return (struct runner_pool){memory, type, .mapped = mapped};
}

struct room {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    char *mapped; /* the start of the memory */
};

/* In the pool if it fits there, and otherwise in an allocation of its own. */
static struct room find_room(struct runner *runner, struct runner_pool *pool,
                             const struct memory_request *request)
{
    const VkMemoryRequirements *needs = &request->requirements;
    VkDeviceSize alignment = MAX(needs->alignment, POOL_ALIGNMENT);
    VkDeviceSize offset = ROUND_UP(pool->used, alignment);

    if (offset + needs->size <= runner->options.pool_size) {
        struct memory_request for_all = *request;

        for_all.has_address = runner->features.v12.bufferDeviceAddress;
        if (!pool->memory)
            *pool = create_pool(runner, &for_all, runner->options.pool_size);
        if (needs->memoryTypeBits >> pool->type & 1) {
            pool->used = offset + needs->size;
            return (struct room){pool->memory, offset, pool->mapped};
        }
    }
    struct runner_pool own = create_pool(runner, request, needs->size);
    runner_own(runner, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)own.memory);
    return (struct room){own.memory, 0, own.mapped};
}

struct runner_buffer runner_create_buffer(struct runner *runner, VkBufferUsageFlags usage,
                                          const void *bytes, size_t size)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    struct memory_request request = {
        .properties = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                      runner->options.buffer_memory,
        .has_address = usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    };
    struct runner_buffer made = {0};

    RUNNER_CREATE(runner, vkCreateBuffer, BUFFER, &info, &made.buffer);
    if (runner->result)
        return made;
    vkGetBufferMemoryRequirements(runner->device, made.buffer, &request.requirements);
    struct room room = find_room(runner, &runner->buffer_pool, &request);
    if (!RUNNER_CALL(runner, vkBindBufferMemory, runner->device, made.buffer, room.memory,
                     room.offset))
        return made;
    made.mapped = room.mapped + room.offset;
    if (bytes)
        memcpy(made.mapped, bytes, size);
    else
        memset(made.mapped, 0, size);
    return made;
}

VkBufferView runner_create_buffer_view(struct runner *runner, VkBuffer buffer, VkFormat format)
{
    VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = buffer,
                                   .format = format,
                                   .range = VK_WHOLE_SIZE};
    VkBufferView view = VK_NULL_HANDLE;

    RUNNER_CREATE(runner, vkCreateBufferView, BUFFER_VIEW, &info, &view);
    return view;
}

VkSampler runner_create_sampler(struct runner *runner, const VkSamplerCreateInfo *info)
{
    VkSampler sampler = VK_NULL_HANDLE;

    RUNNER_CREATE(runner, vkCreateSampler, SAMPLER, info, &sampler);
    return sampler;
}

static const struct {
    VkImageType image;
    VkImageViewType view;
    VkImageCreateFlags flags;
} shapes[] = {
    [RUNNER_2D] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D},
    [RUNNER_2D_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    [RUNNER_1D] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D},
    [RUNNER_1D_ARRAY] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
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

size_t runner_image_size(const struct runner_image *image)
{
    return level_offset(image, runner_at_least_one(image->levels));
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

static VkImageUsageFlags image_usage(const struct runner *runner, const struct runner_image *image)
{
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkFormatProperties format;

    if (image->usage)
        return usage | image->usage;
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

VkImageCreateInfo runner_describe_image(const struct runner *runner,
                                        const struct runner_image *image)
{
    VkImageSubresourceRange range = whole_range(image);
    return (VkImageCreateInfo){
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
}

static void create_image(struct runner *runner, struct runner_image *image)
{
    VkImageCreateInfo info = runner_describe_image(runner, image);
    struct memory_request request = {.properties = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};

    RUNNER_CREATE(runner, vkCreateImage, IMAGE, &info, &image->image);
    if (runner->result)
        return;
    vkGetImageMemoryRequirements(runner->device, image->image, &request.requirements);
    struct room room = find_room(runner, &runner->image_pool, &request);
    if (!RUNNER_CALL(runner, vkBindImageMemory, runner->device, image->image, room.memory,
                     room.offset))
        return;

    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->image,
        .viewType = shapes[image->shape].view,
        .format = image->format,
        .subresourceRange = whole_range(image),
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
                                    image->clear ? &image->clear->depthStencil
                                                 : &(VkClearDepthStencilValue){1, 0},
                                    1, &range);
    } else {
        vkCmdClearColorImage(runner->commands, image->image, VK_IMAGE_LAYOUT_GENERAL,
                             image->clear ? &image->clear->color : &(VkClearColorValue){{0}}, 1,
                             &range);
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
    size_t size = runner_image_size(image);
    struct runner_buffer staging = {0};

    if (image->texels && (read_back || !image->image))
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
