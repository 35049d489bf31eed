/* The calls by which a program learns that its work is done. A short program may then exit without
 * destroying its device, so the reports are read here. */
#include "layer/device/logical_device.h"
#include "layer/hooks.h"

static VkResult then_read(const struct logical_device *device, VkResult result)
{
    device_watch_read(device);
    messengers_deliver(device->messengers, device->handle);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_DeviceWaitIdle(VkDevice handle)
{
    const struct logical_device *device = logical_device_of(handle);
    return then_read(device, device->next.DeviceWaitIdle(handle));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueWaitIdle(VkQueue queue)
{
    const struct logical_device *device = logical_device_of(queue);
    return then_read(device, device->next.QueueWaitIdle(queue));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_WaitForFences(VkDevice handle, uint32_t count,
                                                  const VkFence *fences, VkBool32 for_all,
                                                  uint64_t timeout)
{
    const struct logical_device *device = logical_device_of(handle);
    return then_read(device, device->next.WaitForFences(handle, count, fences, for_all, timeout));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetFenceStatus(VkDevice handle, VkFence fence)
{
    const struct logical_device *device = logical_device_of(handle);
    return then_read(device, device->next.GetFenceStatus(handle, fence));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo *info,
                                                   uint64_t timeout)
{
    const struct logical_device *device = logical_device_of(handle);
    return then_read(device, device->next.WaitSemaphores(handle, info, timeout));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_WaitSemaphoresKHR(VkDevice handle,
                                                      const VkSemaphoreWaitInfo *info,
                                                      uint64_t timeout)
{
    const struct logical_device *device = logical_device_of(handle);
    return then_read(device, device->next.WaitSemaphoresKHR(handle, info, timeout));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetSemaphoreCounterValue(VkDevice handle, VkSemaphore semaphore,
                                                             uint64_t *value)
{
    const struct logical_device *device = logical_device_of(handle);
    return then_read(device, device->next.GetSemaphoreCounterValue(handle, semaphore, value));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetSemaphoreCounterValueKHR(VkDevice handle,
                                                                VkSemaphore semaphore,
                                                                uint64_t *value)
{
    const struct logical_device *device = logical_device_of(handle);
    return then_read(device, device->next.GetSemaphoreCounterValueKHR(handle, semaphore, value));
}
