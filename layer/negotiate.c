/* The one symbol that the layer exports, but on Android. The loader's LoaderLayerInterface.md,
 * "Layer Version Negotiation". */
#include "base/macros.h"
#include "layer/hooks.h"

/* The first version in which the loader negotiates, and the only one that the layer speaks. */
enum { INTERFACE_VERSION = 2 };

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->sType != LAYER_NEGOTIATE_INTERFACE_STRUCT ||
        pVersionStruct->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;

    pVersionStruct->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = hook_GetInstanceProcAddr;
    pVersionStruct->pfnGetDeviceProcAddr = hook_GetDeviceProcAddr;

    /* The layer hooks no function of a physical device that a loader might not know. */
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
