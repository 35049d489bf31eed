/* What Android's loader looks up by name, since it neither negotiates nor reads a manifest. It
 * opens the library, asks with no instance or device, and closes it again before any real use. */
#include "layer/hooks.h"
#include "layer/listing.h"

/* The loader chains a layer into devices only if its two enumerations give the same bytes. */
static VkResult list_layer(uint32_t *count, VkLayerProperties *layers)
{
    static const VkLayerProperties ours = {SHADERMEND_LAYER_NAME, MANIFEST_API_VERSION,
                                           MANIFEST_IMPLEMENTATION_VERSION, MANIFEST_DESCRIPTION};
    struct listing listing = LISTING(count, layers);

    listing_add(&listing, &ours);
    return listing_end(&listing, count);
}

/* LLP_LAYER_15 */
static VkResult list_extension(const VkExtensionProperties *ours, const char *layer,
                               uint32_t *count, VkExtensionProperties *extensions)
{
    struct listing listing = LISTING(count, extensions);

    if (!layer || strcmp(layer, SHADERMEND_LAYER_NAME) != 0)
        return VK_ERROR_LAYER_NOT_PRESENT;
    listing_add(&listing, ours);
    return listing_end(&listing, count);
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL
vkEnumerateInstanceLayerProperties(uint32_t *pPropertyCount, VkLayerProperties *pProperties)
{
    return list_layer(pPropertyCount, pProperties);
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateDeviceLayerProperties(
    VkPhysicalDevice physicalDevice, uint32_t *pPropertyCount, VkLayerProperties *pProperties)
{
    (void)physicalDevice;
    return list_layer(pPropertyCount, pProperties);
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateInstanceExtensionProperties(
    const char *pLayerName, uint32_t *pPropertyCount, VkExtensionProperties *pProperties)
{
    static const VkExtensionProperties ours = {VK_EXT_LAYER_SETTINGS_EXTENSION_NAME,
                                               VK_EXT_LAYER_SETTINGS_SPEC_VERSION};
    return list_extension(&ours, pLayerName, pPropertyCount, pProperties);
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL
vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physicalDevice, const char *pLayerName,
                                     uint32_t *pPropertyCount, VkExtensionProperties *pProperties)
{
    static const VkExtensionProperties ours = {VK_SHADERMEND_WGSL_EXTENSION_NAME,
                                               VK_SHADERMEND_WGSL_SPEC_VERSION};
    if (!physicalDevice)
        return list_extension(&ours, pLayerName, pPropertyCount, pProperties);
    return hook_EnumerateDeviceExtensionProperties(physicalDevice, pLayerName, pPropertyCount,
                                                   pProperties);
}

EXPORTED VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetInstanceProcAddr(VkInstance instance,
                                                                        const char *pName)
{
    return hook_GetInstanceProcAddr(instance, pName);
}

EXPORTED VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetDeviceProcAddr(VkDevice device,
                                                                      const char *pName)
{
    return hook_GetDeviceProcAddr(device, pName);
}
