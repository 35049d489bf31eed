/* The functions that the layer intercepts. For every other, and for shader creation on a
 * device whose shaders it leaves alone, the application gets the next layer's own pointer. */
#include "layer/device/logical_device.h"
#include "layer/hooks.h"
#include "vk/name_list.h"

struct hook {
    const char *name;
    PFN_vkVoidFunction function;
    enum hook_group group;
};

/* The conditional has the compiler compare the hook's type with Vulkan's. */
#define FUNCTION(name, group)                                                                      \
    {"vk" #name, (PFN_vkVoidFunction)(1 ? hook_##name : (PFN_vk##name)0), group},

/* clang-format off */
static const struct hook hooks[] = {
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
#include "layer/device/functions.inc"
};
/* clang-format on */

static PFN_vkVoidFunction find_hook(const char *name, unsigned groups)
{
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        if (hooks[i].group & groups && strcmp(hooks[i].name, name) == 0)
            return hooks[i].function;
    }
    return NULL;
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
        find_hook(name, HOOKS_INSTANCE | HOOKS_ALWAYS | HOOKS_SHADERS | HOOKS_MODULES);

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

    PFN_vkVoidFunction hook = find_hook(name, groups_of(device));
    PFN_vkVoidFunction next = device->next.GetDeviceProcAddr(handle, name);
    return hook && next ? hook : next;
}
