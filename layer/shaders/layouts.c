/* The calls that create and destroy layouts. Live mode puts off their destruction, which may then
 * come after the program's allocator has gone. */
#include "layer/hooks.h"
#include "layer/live/live.h"

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDescriptorSetLayout(
    VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *layout)
{
    const struct logical_device *device = logical_device_of(handle);
    VkResult result = device->next.CreateDescriptorSetLayout(
        handle, info, device->live ? NULL : allocator, layout);

    if (result != VK_SUCCESS)
        return result;
    layout_table_add_set(device->layouts, *layout, info);
    if (device->live)
        live_retain_set_layout(device->live, *layout);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineLayout(VkDevice handle,
                                                         const VkPipelineLayoutCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkPipelineLayout *layout)
{
    const struct logical_device *device = logical_device_of(handle);
    VkResult result =
        device->next.CreatePipelineLayout(handle, info, device->live ? NULL : allocator, layout);

    if (result != VK_SUCCESS)
        return result;
    layout_table_add_pipeline(device->layouts, *layout, info);
    if (device->live)
        live_retain_pipeline_layout(device->live, *layout, info);
    return result;
}

void logical_device_destroy_layout(const struct logical_device *device, enum layout_kind kind,
                                   uint64_t layout, const VkAllocationCallbacks *allocator)
{
    layout_table_remove(device->layouts, kind, layout);
    if (kind == LAYOUT_OF_SET)
        device->next.DestroyDescriptorSetLayout(device->handle, (VkDescriptorSetLayout)layout,
                                                allocator);
    else
        device->next.DestroyPipelineLayout(device->handle, (VkPipelineLayout)layout, allocator);
}

static void release(VkDevice handle, enum layout_kind kind, uint64_t layout,
                    const VkAllocationCallbacks *allocator)
{
    const struct logical_device *device = logical_device_of(handle);

    if (device->live)
        live_release_layout(device->live, kind, layout);
    else
        logical_device_destroy_layout(device, kind, layout, allocator);
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDescriptorSetLayout(VkDevice handle,
                                                           VkDescriptorSetLayout layout,
                                                           const VkAllocationCallbacks *allocator)
{
    release(handle, LAYOUT_OF_SET, (uint64_t)layout, allocator);
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyPipelineLayout(VkDevice handle, VkPipelineLayout layout,
                                                      const VkAllocationCallbacks *allocator)
{
    release(handle, LAYOUT_OF_PIPELINE, (uint64_t)layout, allocator);
}
