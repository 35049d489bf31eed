#include "layer/device/logical_device.h"

#include "layer/device/preparation.h"
#include "layer/dispatch.h"
#include "layer/hooks.h"
#include "layer/live/live.h"
#include "layer/reserve.h"
#include "vk/chain.h"

_Static_assert(sizeof(struct logical_device) <= RESERVE_RECORD_SIZE, "a spare record is too small");

const struct logical_device *logical_device_of(const void *handle)
{
    return dispatch_find(handle);
}

/* The loader's link to the next layer, which this advances for that layer's sake. */
static const VkLayerDeviceLink *take_link(const VkDeviceCreateInfo *info)
{
    CHAIN_FOR_EACH(structure, info->pNext) {
        VkLayerDeviceCreateInfo *loader = (VkLayerDeviceCreateInfo *)structure;

        if (structure->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO &&
            loader->function == VK_LAYER_LINK_INFO && loader->u.pLayerInfo) {
            const VkLayerDeviceLink *link = loader->u.pLayerInfo;
            loader->u.pLayerInfo = link->pNext;
            return link;
        }
    }
    return NULL;
}

/* Only those of the groups that apply, since each look-up costs the program's start. */
static void load_functions(struct logical_device *device, PFN_vkGetDeviceProcAddr get)
{
    unsigned groups =
        HOOKS_ALWAYS | HOOKS_SHADERS | HOOKS_MODULES | (device->layouts ? HOOKS_LAYOUTS : 0) |
        (device->instance->settings.live ? HOOKS_LIVE | HOOKS_QUEUES | HOOKS_LAYOUTS : 0) |
        (device->watch.stages ? HOOKS_WAITS | HOOKS_QUEUES : 0);

#define FUNCTION(name, group)                                                                      \
    device->next.name = groups & (group) ? (PFN_vk##name)get(device->handle, "vk" #name) : NULL;
#include "layer/device/functions.inc"
#undef FUNCTION
    device->next.GetDeviceProcAddr = get;
}

static VkResult create_below(struct logical_device *device, const VkLayerDeviceLink *link,
                             VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");
    VkResult result = create(physical, info, allocator, handle);

    if (result != VK_SUCCESS)
        return result;
    device->handle = *handle;
    load_functions(device, link->pfnNextGetDeviceProcAddr);
    if (!dispatch_add(*handle, device)) {
        device->next.DestroyDevice(*handle, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return VK_SUCCESS;
}

static void start_run(struct logical_device *device, const struct device *able,
                      const VkDeviceCreateInfo *info)
{
    const struct settings *settings = &device->instance->settings;

    logger_start_record(device->device_plan->logger);
    if (!settings->live)
        return;
    struct feature_set enabled = device_request_features(&(struct device_request){.info = *info});

    device->live = live_start(device, able, &enabled);
    if (!device->live)
        log_write(&settings->log, LOG_ERROR, "no memory for live mode; the plan stays as it is");
}

static void free_device(struct logical_device *device)
{
    module_table_destroy(device->modules);
    layout_table_destroy(device->layouts);
    device_plan_free(&device->reduced);
    reserve_free(device);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *handle)
{
    struct instance *instance = instance_of(physical);
    const VkLayerDeviceLink *link = take_link(info);
    struct device_request request = {.info = *info};
    struct device able;

    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct logical_device *device = reserve_allocate(sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->instance = instance;
    device->messengers = &instance->messengers;

    const struct adapter *adapter = adapter_of(instance, physical);
    VkResult result = logical_device_prepare(device, adapter, &request, &able);
    if (result == VK_SUCCESS)
        result = create_below(device, link, physical, &request.info, allocator, handle);
    if (result == VK_SUCCESS && device->device_plan && device->watch.stages)
        device_watch_open(device, &adapter->physical, &request.info);
    device_request_free(&request);

    if (result != VK_SUCCESS)
        free_device(device);
    else if (device->device_plan)
        start_run(device, &able, info);
    messengers_deliver(&instance->messengers, VK_NULL_HANDLE);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                              const VkAllocationCallbacks *allocator)
{
    struct logical_device *device = dispatch_find(handle);

    if (!device)
        return;
    live_stop(device->live);
    device_watch_close(device);
    messengers_deliver(device->messengers, device->handle);
    dispatch_remove(handle);
    device->next.DestroyDevice(handle, allocator);
    free_device(device);
}
