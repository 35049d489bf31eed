/* The calls of VK_EXT_shader_object. A shader's binary starts with the fingerprint of the plan
 * that it was compiled under, since a program need not compare shaderBinaryUUID. Vulkan, "Binary
 * Shader Compatibility". */
#include "layer/hooks.h"
#include "layer/shaders/batch.h"
#include "layer/shaders/stage.h"

/* The prefix keeps the binary aligned to 16 bytes. VUID-VkShaderCreateInfoEXT-pCode-08492. */
enum { PREFIX_SIZE = sizeof(struct digest) };

static enum change strip_prefix(struct create_call *call, struct code *binary)
{
    const struct logical_device *device = call->device;

    if (!logical_device_sees_shaders(device))
        return CHANGE_NONE;
    call->needs_changes = true;
    if (binary->size <= PREFIX_SIZE ||
        memcmp(binary->words, &device->device_plan->fingerprint, PREFIX_SIZE) != 0) {
        log_write(&device->instance->settings.log, LOG_INFO,
                  "a shader binary was made under another plan, so it is incompatible");
        return CHANGE_REFUSED;
    }
    binary->words += PREFIX_SIZE / sizeof *binary->words;
    binary->size -= PREFIX_SIZE;
    return CHANGE_MADE;
}

static enum change mend_source(struct create_call *call, VkShaderCreateInfoEXT *info,
                               struct code *code)
{
    struct stage stage = stage_of_shader_object(info);
    struct shader_info shader;
    enum change change = create_call_mend(call, &info->pNext, code, &shader);

    return change == CHANGE_REFUSED
               ? change
               : change_of_both(change, stage_specialize(call, &stage, &shader, code));
}

static void mend_item(struct batch *batch, uint32_t index, VkShaderCreateInfoEXT info)
{
    bool is_binary = info.codeType == VK_SHADER_CODE_TYPE_BINARY_EXT;
    struct code code = {info.pCode, info.codeSize};

    batch_begin_item(batch, index);
    enum change change =
        is_binary ? strip_prefix(&batch->call, &code) : mend_source(&batch->call, &info, &code);

    if (change == CHANGE_MADE) {
        info.pCode = code.words;
        info.codeSize = code.size;
        batch_replace(batch, index, &info);
    } else if (change == CHANGE_REFUSED) {
        batch_refuse(batch, index,
                     is_binary ? VK_INCOMPATIBLE_SHADER_BINARY_EXT
                               : VK_ERROR_INITIALIZATION_FAILED);
    }
}

/* Linked shaders are one program, of which the driver must not be given a part. */
static void refuse_linked_together(struct batch *batch, const VkShaderCreateInfoEXT *infos)
{
    VkResult reason = VK_SUCCESS;

    for (uint32_t i = 0; i < batch->count && reason == VK_SUCCESS; i++) {
        if (infos[i].flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT)
            reason = batch_refusal(batch, i);
    }
    for (uint32_t i = 0; i < batch->count && reason != VK_SUCCESS; i++) {
        if (infos[i].flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT)
            batch_refuse(batch, i, reason);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders)
{
    struct batch batch = batch_open(handle, infos, count, sizeof *infos);
    VkResult result = VK_SUCCESS;

    for (uint32_t i = 0; i < count; i++)
        mend_item(&batch, i, infos[i]);
    refuse_linked_together(&batch, infos);
    if (batch_compact(&batch))
        result = batch.call.device->next.CreateShadersEXT(handle, batch.sent_count, batch.sent,
                                                          allocator, shaders);
    return batch_finish(&batch, result, shaders);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetShaderBinaryDataEXT(VkDevice handle, VkShaderEXT shader,
                                                           size_t *size, void *data)
{
    const struct logical_device *device = logical_device_of(handle);

    if (!logical_device_sees_shaders(device))
        return device->next.GetShaderBinaryDataEXT(handle, shader, size, data);

    /* A binary is written whole or not at all. Vulkan, "Binary Shader Code". */
    size_t rest = data && *size > PREFIX_SIZE ? *size - PREFIX_SIZE : 0;
    VkResult result = VK_INCOMPLETE;

    if (!data || rest > 0)
        result = device->next.GetShaderBinaryDataEXT(handle, shader, &rest,
                                                     data ? (char *)data + PREFIX_SIZE : NULL);
    if (result == VK_SUCCESS && data)
        memcpy(data, &device->device_plan->fingerprint, PREFIX_SIZE);
    *size = result == VK_SUCCESS ? PREFIX_SIZE + rest : 0;
    return result;
}
