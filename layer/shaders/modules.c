/* The doors that take a VkShaderModuleCreateInfo, and the end of a module. */
#include "layer/hooks.h"
#include "layer/shaders/create_call.h"

static enum fate mend_module(struct door *door, VkShaderModuleCreateInfo *info,
                             struct origin *origin)
{
    struct code code = {info->pCode, info->codeSize};
    enum fate fate = door_mend(door, &info->pNext, &code, origin);

    info->pCode = code.words;
    info->codeSize = code.size;
    return fate;
}

static VkResult create_module(struct door *door, VkShaderModuleCreateInfo info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    const struct logical_device *device = door->device;
    struct origin origin;

    if (mend_module(door, &info, &origin) == FATE_REFUSED) {
        *module = VK_NULL_HANDLE;
        return door->starved && !door_fall_back(door) ? VK_ERROR_OUT_OF_HOST_MEMORY
                                                      : VK_ERROR_INVALID_SHADER_NV;
    }

    VkResult result = device->next.CreateShaderModule(device->handle, &info, allocator, module);
    if (result != VK_SUCCESS || !origin_matters(&origin) ||
        origins_add(device->origins, *module, &origin) || door_fall_back(door))
        return result;
    device->next.DestroyShaderModule(device->handle, *module, allocator);
    *module = VK_NULL_HANDLE;
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShaderModule(VkDevice handle,
                                                       const VkShaderModuleCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderModule *module)
{
    struct door door = {logical_device_of(handle)};
    VkResult result = create_module(&door, *info, allocator, module);

    door_close(&door);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderModule(VkDevice handle, VkShaderModule module,
                                                    const VkAllocationCallbacks *allocator)
{
    const struct logical_device *device = logical_device_of(handle);

    /* First, since another thread may then be given the same handle. */
    origins_remove(device->origins, module);
    device->next.DestroyShaderModule(handle, module, allocator);
}

/* The answer must equal that of vkGetShaderModuleIdentifierEXT for the mended module. A refused
 * shader gets an identifier under which the driver has no pipeline: SPIR-V keeps its own, and WGSL,
 * which the driver must not see, its hash. */
VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice handle, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier)
{
    struct door door = {logical_device_of(handle), .is_query = true};
    VkShaderModuleCreateInfo mended = *info;
    struct origin origin;

    if (mend_module(&door, &mended, &origin) == FATE_REFUSED && origin.is_wgsl) {
        uint64_t hash = hash_bytes(origin.input.wgsl.text, origin.input.wgsl.size);

        memcpy(identifier->identifier, &hash, sizeof hash);
        identifier->identifierSize = sizeof hash;
    } else {
        door.device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, &mended, identifier);
    }
    door_close(&door);
}
