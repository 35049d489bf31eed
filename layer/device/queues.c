/* Submits and presents, which give live mode and the NaN watch their turns. */
#include "layer/hooks.h"
#include "layer/live/live.h"

static void take_turn(const struct logical_device *device)
{
    if (device->live)
        live_poll(device->live);
    device_watch_read(device);
    messengers_deliver(device->messengers, device->handle);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit(VkQueue queue, uint32_t count,
                                                const VkSubmitInfo *submits, VkFence fence)
{
    const struct logical_device *device = logical_device_of(queue);

    for (uint32_t i = 0; device->live && i < count; i++) {
        for (uint32_t k = 0; k < submits[i].commandBufferCount; k++)
            live_note_use(device->live, submits[i].pCommandBuffers[k]);
    }
    VkResult result = device->next.QueueSubmit(queue, count, submits, fence);
    take_turn(device);
    return result;
}

static VkResult submit2(const struct logical_device *device, PFN_vkQueueSubmit2 submit,
                        VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence)
{
    for (uint32_t i = 0; device->live && i < count; i++) {
        for (uint32_t k = 0; k < submits[i].commandBufferInfoCount; k++)
            live_note_use(device->live, submits[i].pCommandBufferInfos[k].commandBuffer);
    }
    VkResult result = submit(queue, count, submits, fence);
    take_turn(device);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2(VkQueue queue, uint32_t count,
                                                 const VkSubmitInfo2 *submits, VkFence fence)
{
    const struct logical_device *device = logical_device_of(queue);
    return submit2(device, device->next.QueueSubmit2, queue, count, submits, fence);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2KHR(VkQueue queue, uint32_t count,
                                                    const VkSubmitInfo2 *submits, VkFence fence)
{
    const struct logical_device *device = logical_device_of(queue);
    return submit2(device, device->next.QueueSubmit2KHR, queue, count, submits, fence);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    const struct logical_device *device = logical_device_of(queue);
    VkResult result = device->next.QueuePresentKHR(queue, info);

    take_turn(device);
    return result;
}
