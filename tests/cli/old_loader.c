/* Preloaded, it answers as a Vulkan 1.0 loader does: there is no vkEnumerateInstanceVersion. */
#include <vulkan/vulkan.h>

__attribute__((visibility("default"))) PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                                const char *pName)
{
    (void)instance, (void)pName;
    return NULL;
}
