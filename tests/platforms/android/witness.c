/* Another layer for Android's loader, for one instance and one device. It logs the size of each
 * module that passes it. */
#include <android/log.h>
#include <vulkan/vk_layer_interface.h>

#include <string.h>

static PFN_vkGetInstanceProcAddr get_next_of_instance;
static PFN_vkGetDeviceProcAddr get_next_of_device;

/* The two kinds of link structure start alike. */
static void *find_link(const VkBaseInStructure *chain, VkStructureType type)
{
    while (chain->sType != type ||
           ((const VkLayerDeviceCreateInfo *)chain)->function != VK_LAYER_FUNCTION_LINK)
        chain = chain->pNext;
    return (void *)chain;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);

    get_next_of_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateInstance)get_next_of_instance(NULL, "vkCreateInstance"))(info, allocator,
                                                                                  instance);
}

/* It asks with no instance, as some layers do. */
static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(NULL, "vkCreateDevice");

    get_next_of_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return create(physical, info, allocator, device);
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    __android_log_print(ANDROID_LOG_INFO, "witness", "%zu", info->codeSize);
    return ((PFN_vkCreateShaderModule)get_next_of_device(device, "vkCreateShaderModule"))(
        device, info, allocator, module);
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *pName)
{
    if (strcmp(pName, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)vkGetDeviceProcAddr;
    if (strcmp(pName, "vkCreateShaderModule") == 0)
        return (PFN_vkVoidFunction)create_module;
    return get_next_of_device(device, pName);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    if (strcmp(pName, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)create_instance;
    if (strcmp(pName, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)create_device;
    return get_next_of_instance(instance, pName);
}

VkResult vkEnumerateInstanceLayerProperties(uint32_t *pPropertyCount,
                                            VkLayerProperties *pProperties)
{
    static const VkLayerProperties witness = {"VK_LAYER_SHADERMEND_witness", VK_API_VERSION_1_3};

    *pPropertyCount = 1;
    if (pProperties)
        *pProperties = witness;
    return VK_SUCCESS;
}

VkResult vkEnumerateDeviceLayerProperties(VkPhysicalDevice physicalDevice, uint32_t *pPropertyCount,
                                          VkLayerProperties *pProperties)
{
    (void)physicalDevice;
    return vkEnumerateInstanceLayerProperties(pPropertyCount, pProperties);
}

VkResult vkEnumerateInstanceExtensionProperties(const char *pLayerName, uint32_t *pPropertyCount,
                                                VkExtensionProperties *pProperties)
{
    (void)pLayerName, (void)pProperties;
    *pPropertyCount = 0;
    return VK_SUCCESS;
}
