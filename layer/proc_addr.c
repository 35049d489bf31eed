/* The functions that the layer intercepts. For every other, and for shader creation on a
 * device whose shaders it leaves alone, the application gets the next layer's own pointer. */
#include "layer/device/logical_device.h"
#include "layer/hooks.h"
#include "vk/name_list.h"

#include <stdlib.h>

struct hook {
    const char *name;
    PFN_vkVoidFunction function;
    enum hook_group group;
};

/* The conditional has the compiler compare the hook's type with Vulkan's. */
#define FUNCTION(name, group)                                                                      \
    {"vk" #name, (PFN_vkVoidFunction)(1 ? hook_##name : (PFN_vk##name)0), group},

/* Both are in the order of strcmp(), since the loader asks for every function of Vulkan. */
/* clang-format off */
static const struct hook instance_hooks[] = {
    FUNCTION(CreateDebugUtilsMessengerEXT, HOOKS_INSTANCE)
    FUNCTION(CreateDevice, HOOKS_INSTANCE)
    FUNCTION(CreateInstance, HOOKS_INSTANCE)
    FUNCTION(DestroyDebugUtilsMessengerEXT, HOOKS_INSTANCE)
    FUNCTION(DestroyInstance, HOOKS_INSTANCE)
    FUNCTION(EnumerateDeviceExtensionProperties, HOOKS_INSTANCE)
    FUNCTION(GetInstanceProcAddr, HOOKS_INSTANCE)
    FUNCTION(GetPhysicalDeviceFeatures, HOOKS_INSTANCE)
    FUNCTION(GetPhysicalDeviceFeatures2, HOOKS_INSTANCE)
    FUNCTION(GetPhysicalDeviceFeatures2KHR, HOOKS_INSTANCE)
    FUNCTION(GetPhysicalDeviceProperties2, HOOKS_INSTANCE)
    FUNCTION(GetPhysicalDeviceProperties2KHR, HOOKS_INSTANCE)
};

static const struct hook device_hooks[] = {
#include "layer/device/functions.inc"
};
/* clang-format on */

static int compare_names(const void *name, const void *hook)
{
    return strcmp(name, ((const struct hook *)hook)->name);
}

static PFN_vkVoidFunction find_hook(const struct hook *hooks, size_t count, const char *name,
                                    unsigned groups)
{
    const struct hook *hook = bsearch(name, hooks, count, sizeof *hooks, compare_names);
    return hook && hook->group & groups ? hook->function : NULL;
}

/* The loader and other layers ask for these before there is an instance, or without one. */
static bool needs_no_instance(const char *name)
{
    static const char *const names[] = {"vkCreateDevice", "vkCreateInstance", "vkGetDeviceProcAddr",
                                        "vkGetInstanceProcAddr"};
    return name_list_has(names, COUNT_OF(names), name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetInstanceProcAddr(VkInstance handle,
                                                                  const char *name)
{
    PFN_vkVoidFunction hook =
        find_hook(instance_hooks, COUNT_OF(instance_hooks), name, HOOKS_INSTANCE);

    if (!hook)
        hook = find_hook(device_hooks, COUNT_OF(device_hooks), name,
                         HOOKS_ALWAYS | HOOKS_SHADERS | HOOKS_MODULES);
    if (hook && needs_no_instance(name))
        return hook;

    const struct instance *instance = instance_of(handle);
    PFN_vkVoidFunction next = instance ? instance->get_next(handle, name) : NULL;
    return hook && next ? hook : next;
}

static unsigned groups_of(const struct logical_device *device)
{
    return HOOKS_ALWAYS | (logical_device_sees_shaders(device) ? HOOKS_SHADERS : 0) |
           (device->modules ? HOOKS_SHADERS | HOOKS_MODULES : 0) |
           (device->layouts ? HOOKS_LAYOUTS : 0) |
           (device->live ? HOOKS_LIVE | HOOKS_QUEUES | HOOKS_LAYOUTS : 0) |
           (device->watch.watch ? HOOKS_WAITS | HOOKS_QUEUES : 0);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle, const char *name)
{
    const struct logical_device *device = logical_device_of(handle);

    if (!device)
        return NULL;

    PFN_vkVoidFunction hook =
        find_hook(device_hooks, COUNT_OF(device_hooks), name, groups_of(device));
    PFN_vkVoidFunction next = device->next.GetDeviceProcAddr(handle, name);
    return hook && next ? hook : next;
}
