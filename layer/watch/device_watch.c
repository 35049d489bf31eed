#include "layer/watch/device_watch.h"

#include "layer/device/logical_device.h"
#include "mend/watch/watch.h"

#define NEXT(device, name) ((PFN_##name)(device)->next.GetDeviceProcAddr((device)->handle, #name))

/* Every queue may write to it. */
static VkResult create_buffer(struct logical_device *device, const VkDeviceCreateInfo *device_info)
{
    uint32_t families[32], count = 0;

    for (uint32_t family = 0; family < COUNT_OF(families); family++) {
        bool is_used = false;

        for (uint32_t i = 0; i < device_info->queueCreateInfoCount; i++)
            is_used |= device_info->pQueueCreateInfos[i].queueFamilyIndex == family;
        if (is_used)
            families[count++] = family;
    }

    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = watch_buffer_size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        .sharingMode = count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = count,
        .pQueueFamilyIndices = families,
    };
    VkBuffer buffer;
    VkResult result = NEXT(device, vkCreateBuffer)(device->handle, &info, NULL, &buffer);

    if (result == VK_SUCCESS)
        device->watch.buffer = buffer;
    return result;
}

/* Every buffer may have a coherent type, and the first has the fewest other properties: Vulkan,
 * "Resource Memory Association" and "Device Memory Properties". */
static uint32_t coherent_type(const struct physical_device *physical, uint32_t allowed)
{
    enum { WANTED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t type = 0;

    physical->queries->GetPhysicalDeviceMemoryProperties(physical->handle, &memory);
    while (type + 1 < memory.memoryTypeCount &&
           (!(allowed >> type & 1) || (memory.memoryTypes[type].propertyFlags & WANTED) != WANTED))
        type++;
    return type;
}

static VkResult bind_memory(struct logical_device *device, const struct physical_device *physical)
{
    struct device_watch *watch = &device->watch;
    VkMemoryRequirements needs;
    VkDeviceMemory memory;

    NEXT(device, vkGetBufferMemoryRequirements)(device->handle, watch->buffer, &needs);
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                 coherent_type(physical, needs.memoryTypeBits)};
    VkResult result = NEXT(device, vkAllocateMemory)(device->handle, &info, NULL, &memory);

    if (result != VK_SUCCESS)
        return result;
    watch->memory = memory;
    return NEXT(device, vkBindBufferMemory)(device->handle, watch->buffer, memory, 0);
}

static VkResult start_watch(struct logical_device *device, const struct physical_device *physical)
{
    struct device_watch *watch = &device->watch;
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                      watch->buffer};
    PFN_vkGetBufferDeviceAddress get_address = physical->api_version >= VK_API_VERSION_1_2
                                                   ? NEXT(device, vkGetBufferDeviceAddress)
                                                   : NEXT(device, vkGetBufferDeviceAddressKHR);
    struct watch_target target = {.stages = watch->stages};
    VkResult result = NEXT(device, vkMapMemory)(device->handle, watch->memory, 0, VK_WHOLE_SIZE, 0,
                                                &target.mapped);

    if (result != VK_SUCCESS)
        return result;
    memset(target.mapped, 0, watch_buffer_size);
    target.address = get_address(device->handle, &info);
    watch->watch = watch_create(target);
    return watch->watch ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void device_watch_open(struct logical_device *device, const struct physical_device *physical,
                       const VkDeviceCreateInfo *info)
{
    VkResult result = create_buffer(device, info);

    if (result == VK_SUCCESS)
        result = bind_memory(device, physical);
    if (result == VK_SUCCESS)
        result = start_watch(device, physical);
    if (result == VK_SUCCESS)
        return;
    log_write(&device->instance->settings.log, LOG_WARN,
              "the program is not watched for NaNs: no memory for the reports (VkResult %d)",
              result);
    device_watch_close(device);
}

static void log_report(const void *log, const char *report)
{
    log_write(log, LOG_WARN, "%s", report);
}

void device_watch_read(const struct logical_device *device)
{
    if (device->watch.watch)
        watch_read(device->watch.watch, log_report, &device->instance->settings.log);
}

void device_watch_close(struct logical_device *device)
{
    struct device_watch *watch = &device->watch;

    device_watch_read(device);
    watch_destroy(watch->watch);
    if (watch->buffer)
        NEXT(device, vkDestroyBuffer)(device->handle, watch->buffer, NULL);
    if (watch->memory)
        NEXT(device, vkFreeMemory)(device->handle, watch->memory, NULL);
    *watch = (struct device_watch){0};
}
