/* The recorder's place in the chain. Every instance and device has the same layers below it, so
 * one set of their functions is enough. */
#include "tests/layer/recorder.h"

#include "vk/chain.h"

#include <string.h>

struct recorder recorder;
PFN_vkGetDeviceProcAddr recorder_get_next;

static VkInstance last_instance;
static PFN_vkGetInstanceProcAddr get_next_of_instance;
static PFN_vkEnumerateDeviceExtensionProperties next_list_extensions;
static PFN_vkGetPhysicalDeviceProperties next_get_core_properties;
static PFN_vkGetPhysicalDeviceProperties2 next_get_properties;

/* The two kinds of link structure start alike. */
static void *find_link(const void *chain, VkStructureType type)
{
    CHAIN_FOR_EACH(link, chain) {
        if (link->sType == type &&
            ((const VkLayerDeviceCreateInfo *)link)->function == VK_LAYER_LINK_INFO)
            return (void *)link;
    }
    return NULL;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    PFN_vkGetInstanceProcAddr get = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;

    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    if (recorder.on_instance)
        recorder.on_instance(info);
    VkResult result =
        ((PFN_vkCreateInstance)get(NULL, "vkCreateInstance"))(info, allocator, instance);
    if (result != VK_SUCCESS)
        return result;
    last_instance = *instance;
    get_next_of_instance = get;
    next_list_extensions = (PFN_vkEnumerateDeviceExtensionProperties)get(
        *instance, "vkEnumerateDeviceExtensionProperties");
    next_get_core_properties =
        (PFN_vkGetPhysicalDeviceProperties)get(*instance, "vkGetPhysicalDeviceProperties");
    next_get_properties =
        (PFN_vkGetPhysicalDeviceProperties2)get(*instance, "vkGetPhysicalDeviceProperties2");
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(
        last_instance, "vkCreateDevice");
    VkDeviceCreateInfo plain = {info->sType, .queueCreateInfoCount = info->queueCreateInfoCount,
                                .pQueueCreateInfos = info->pQueueCreateInfos};

    recorder_get_next = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    if (recorder.on_device)
        recorder.on_device(info);
    return create(physical, recorder.is_driver ? &plain : info, allocator, device);
}

static VKAPI_ATTR VkResult VKAPI_CALL list_extensions(VkPhysicalDevice physical, const char *layer,
                                                      uint32_t *count,
                                                      VkExtensionProperties *extensions)
{
    static const VkExtensionProperties offered[] = {
        {VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME, 1},
        {VK_EXT_SHADER_OBJECT_EXTENSION_NAME, 1},
        {VK_KHR_MAINTENANCE_5_EXTENSION_NAME, 1},
        {VK_KHR_PIPELINE_BINARY_EXTENSION_NAME, 1},
    };

    if (recorder.on_list_extensions)
        recorder.on_list_extensions();
    if (!recorder.is_driver || layer)
        return next_list_extensions(physical, layer, count, extensions);
    *count = extensions ? MIN(*count, COUNT_OF(offered)) : COUNT_OF(offered);
    if (extensions)
        memcpy(extensions, offered, *count * sizeof *offered);
    return *count < COUNT_OF(offered) ? VK_INCOMPLETE : VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL get_core_properties(VkPhysicalDevice physical,
                                                      VkPhysicalDeviceProperties *properties)
{
    next_get_core_properties(physical, properties);
    if (recorder.is_vulkan_1_0)
        properties->apiVersion = VK_API_VERSION_1_0;
    if (recorder.vendor_id)
        properties->vendorID = recorder.vendor_id;
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical,
                                                 VkPhysicalDeviceProperties2 *properties)
{
    VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT *identifiers = chain_find(
        properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT);
    VkPhysicalDeviceShaderObjectPropertiesEXT *objects =
        chain_find(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT);
    VkPhysicalDeviceDriverProperties *driver =
        chain_find(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);

    next_get_properties(physical, properties);
    if (recorder.vendor_id && driver)
        driver->driverID = recorder.driver_id;
    if (recorder.is_driver && identifiers)
        memset(identifiers->shaderModuleIdentifierAlgorithmUUID, 'i', VK_UUID_SIZE);
    if (recorder.is_driver && objects)
        memset(objects->shaderBinaryUUID, 'b', VK_UUID_SIZE);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_of_device(VkDevice device, const char *name)
{
    PFN_vkVoidFunction next = recorder_get_next(device, name);
    PFN_vkVoidFunction hook = recorder_hook(name);

    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_of_device;
    return hook && (next || recorder.is_driver) ? hook : next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_of_instance(VkInstance instance,
                                                                const char *name)
{
    static const struct recorder_row hooks[] = {
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction)list_extensions},
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_of_instance},
        {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_core_properties},
        {"vkGetPhysicalDeviceProperties2", (PFN_vkVoidFunction)get_properties},
    };

    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        if (strcmp(hooks[i].name, name) == 0)
            return hooks[i].function;
    }
    return instance ? get_next_of_instance(instance, name) : NULL;
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL recorder_negotiate(VkNegotiateLayerInterface *interface);

VKAPI_ATTR VkResult VKAPI_CALL recorder_negotiate(VkNegotiateLayerInterface *interface)
{
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = get_of_instance;
    interface->pfnGetDeviceProcAddr = get_of_device;
    return VK_SUCCESS;
}
