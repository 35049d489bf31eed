/* The calls that take a VkShaderModuleCreateInfo, and vkDestroyShaderModule. */
#include "layer/hooks.h"
#include "layer/shaders/create_call.h"

static enum change mend_module(struct create_call *call, VkShaderModuleCreateInfo *info,
                               struct shader_info *shader)
{
    struct code code = {info->pCode, info->codeSize};
    enum change change = create_call_mend(call, &info->pNext, &code, shader);

    info->pCode = code.words;
    info->codeSize = code.size;
    return change;
}

static VkResult create_module(struct create_call *call, VkShaderModuleCreateInfo info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    const struct logical_device *device = call->device;
    struct shader_info shader;

    if (mend_module(call, &info, &shader) == CHANGE_REFUSED) {
        *module = VK_NULL_HANDLE;
        return call->out_of_memory && !create_call_fall_back(call) ? VK_ERROR_OUT_OF_HOST_MEMORY
                                                                   : VK_ERROR_INVALID_SHADER_NV;
    }

    VkResult result = device->next.CreateShaderModule(device->handle, &info, allocator, module);
    bool matters = shader_info_matters(&shader);
    bool is_kept = device->modules && (matters || shader.dumped.hash || shader.is_live);

    if (result != VK_SUCCESS || !is_kept || module_table_add(device->modules, *module, &shader) ||
        !matters || create_call_fall_back(call))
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
    struct create_call call = create_call_open(handle, false);
    VkResult result = create_module(&call, *info, allocator, module);

    create_call_close(&call);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderModule(VkDevice handle, VkShaderModule module,
                                                    const VkAllocationCallbacks *allocator)
{
    const struct logical_device *device = logical_device_of(handle);

    /* Before the driver destroys it, since another thread may then be given the same handle. */
    module_table_remove(device->modules, module);
    device->next.DestroyShaderModule(handle, module, allocator);
}

/* The answer must equal that of vkGetShaderModuleIdentifierEXT for the mended module (Vulkan,
 * "Shader Module Identifiers"). A refused shader needs an identifier under which the driver has
 * no pipeline. For SPIR-V that is the original's. The driver must not see WGSL, so that gets its
 * hash. */
VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice handle, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier)
{
    struct create_call call = create_call_open(handle, true);
    VkShaderModuleCreateInfo mended = *info;
    struct shader_info shader;

    if (mend_module(&call, &mended, &shader) == CHANGE_REFUSED && shader.is_wgsl) {
        uint64_t hash = hash_bytes(shader.input.wgsl.text, shader.input.wgsl.size);

        memcpy(identifier->identifier, &hash, sizeof hash);
        identifier->identifierSize = sizeof hash;
    } else {
        call.device->next.GetShaderModuleCreateInfoIdentifierEXT(handle, &mended, identifier);
    }
    create_call_close(&call);
}
