/* The functions that the layer intercepts. For every other, and for shader creation on a
 * device whose shaders it leaves alone, the application gets the next layer's own pointer. */
#include "layer/device/logical_device.h"
#include "layer/hooks.h"
#include "vk/name_list.h"

/* Where a hook applies. Each scope also has the hooks of those before it. */
enum scope {
    SCOPE_DEVICE,        /* any device */
    SCOPE_SHADER_DEVICE, /* a device whose shaders the layer looks at */
    SCOPE_MODULE_DEVICE, /* one that also keeps a table of its modules */
    SCOPE_INSTANCE,
};

struct hook {
    const char *name;
    PFN_vkVoidFunction function;
    enum scope scope;
};

/* The conditional has the compiler compare the hook's type with Vulkan's. */
#define ROW(name, scope)                                                                           \
    {                                                                                              \
        "vk" #name, (PFN_vkVoidFunction)(1 ? hook_##name : (PFN_vk##name)0), scope                 \
    }

static const struct hook hooks[] = {
    ROW(CreateComputePipelines, SCOPE_SHADER_DEVICE),
    ROW(CreateDevice, SCOPE_INSTANCE),
    ROW(CreateGraphicsPipelines, SCOPE_SHADER_DEVICE),
    ROW(CreateInstance, SCOPE_INSTANCE),
    ROW(CreatePipelineBinariesKHR, SCOPE_SHADER_DEVICE),
    ROW(CreateRayTracingPipelinesKHR, SCOPE_SHADER_DEVICE),
    ROW(CreateShaderModule, SCOPE_SHADER_DEVICE),
    ROW(CreateShadersEXT, SCOPE_SHADER_DEVICE),
    ROW(DestroyDevice, SCOPE_DEVICE),
    ROW(DestroyInstance, SCOPE_INSTANCE),
    ROW(DestroyShaderModule, SCOPE_MODULE_DEVICE),
    ROW(EnumerateDeviceExtensionProperties, SCOPE_INSTANCE),
    ROW(GetDeviceProcAddr, SCOPE_DEVICE),
    ROW(GetInstanceProcAddr, SCOPE_INSTANCE),
    ROW(GetPhysicalDeviceFeatures, SCOPE_INSTANCE),
    ROW(GetPhysicalDeviceFeatures2, SCOPE_INSTANCE),
    ROW(GetPhysicalDeviceFeatures2KHR, SCOPE_INSTANCE),
    ROW(GetPhysicalDeviceProperties2, SCOPE_INSTANCE),
    ROW(GetPhysicalDeviceProperties2KHR, SCOPE_INSTANCE),
    ROW(GetPipelineKeyKHR, SCOPE_SHADER_DEVICE),
    ROW(GetShaderBinaryDataEXT, SCOPE_SHADER_DEVICE),
    ROW(GetShaderModuleCreateInfoIdentifierEXT, SCOPE_SHADER_DEVICE),
};

static PFN_vkVoidFunction find_hook(const char *name, enum scope scope)
{
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        if (hooks[i].scope <= scope && strcmp(hooks[i].name, name) == 0)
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
    PFN_vkVoidFunction hook = find_hook(name, SCOPE_INSTANCE);

    if (hook && needs_no_instance(name))
        return hook;

    const struct instance *instance = instance_of(handle);
    PFN_vkVoidFunction next = instance ? instance->get_next(handle, name) : NULL;
    return hook && next ? hook : next;
}

static enum scope scope_of(const struct logical_device *device)
{
    if (device->modules)
        return SCOPE_MODULE_DEVICE;
    return logical_device_sees_shaders(device) ? SCOPE_SHADER_DEVICE : SCOPE_DEVICE;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle, const char *name)
{
    const struct logical_device *device = logical_device_of(handle);

    if (!device)
        return NULL;

    PFN_vkVoidFunction hook = find_hook(name, scope_of(device));
    PFN_vkVoidFunction next = device->next.GetDeviceProcAddr(handle, name);
    return hook && next ? hook : next;
}
