/* The doors that take a VkShaderModuleCreateInfo. */
#include "layer/door.h"
#include "layer/hooks.h"

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShaderModule(VkDevice handle,
                                                       const VkShaderModuleCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderModule *module)
{
    struct door door = {logical_device_of(handle)};
    VkShaderModuleCreateInfo mended = *info;
    VkResult result = VK_ERROR_INVALID_SHADER_NV;

    if (door_mend_module(&door, &mended) == FATE_REFUSED)
        *module = VK_NULL_HANDLE;
    else
        result = door.device->next.CreateShaderModule(handle, &mended, allocator, module);
    door_close(&door);
    return result;
}

/* The answer must equal that of vkGetShaderModuleIdentifierEXT for the mended module. A refused
 * shader keeps its own identifier, under which the driver has no pipeline. */
VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice handle, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier)
{
    struct door door = {logical_device_of(handle), .is_query = true};
    VkShaderModuleCreateInfo mended = *info;

    door_mend_module(&door, &mended);
    door.device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, &mended, identifier);
    door_close(&door);
}
