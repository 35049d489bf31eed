#include "layer/shaders/attached.h"

#include "vk/chain.h"

#include <stdio.h>

enum change attached_refuse(struct create_call *call, const char *format, ...)
{
    char cause[512], message[sizeof cause + 32];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(message, sizeof message, "%s; the call fails", cause);
    if (!call->is_query)
        log_diagnostics(&call->device->instance->settings.log, LOG_ERROR, message);
    call->needs_changes = true;
    return CHANGE_REFUSED;
}

enum change attached_refuse_chain(struct create_call *call)
{
    return attached_refuse(call, "a WGSL shader's structures stand behind one that the layer does "
                                 "not know and cannot copy; put that one last in the pNext chain");
}

/* No WGSL starts with a byte of SPIR-V's magic number, in either order. */
static bool is_text(struct code code)
{
    const uint8_t *first = (const uint8_t *)code.words;
    return first && code.size && *first != (SpvMagicNumber & 0xFF) &&
           *first != SpvMagicNumber >> 24;
}

/* Without the NULs that pad it, so that a source has one hash whichever way it comes. */
static void set_source(struct mend_input *input, const char *path, const char *text, size_t size)
{
    while (size && !text[size - 1])
        size--;
    input->wgsl = (struct wgsl_source){path, text, size};
    input->code = (struct code){0};
}

static bool take_structure(struct create_call *call, const void **chain,
                           const VkShaderWgslCreateInfoSHADERMEND *info, struct mend_input *input)
{
    if (!info->pSource) {
        set_source(input, NULL, "", 0);
        attached_refuse(call, "VkShaderWgslCreateInfoSHADERMEND has no pSource");
        return false;
    }
    set_source(input, info->pFileName, info->pSource,
               info->sourceSize ? info->sourceSize : strlen(info->pSource));
    if (!chain_can_edit(*chain, info)) {
        attached_refuse_chain(call);
        return false;
    }
    if (!chain_remove(&call->arena, chain, info)) {
        call->out_of_memory = call->needs_changes = true;
        return false;
    }
    return true;
}

bool attached_take(struct create_call *call, const void **chain, struct mend_input *input)
{
    const struct logical_device *device = call->device;
    const VkShaderWgslCreateInfoSHADERMEND *info =
        chain_find(*chain, VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND);

    if (!device->takes_wgsl) {
        if (info && !call->is_query)
            log_write(&device->instance->settings.log, LOG_ERROR,
                      "a shader has WGSL attached, but the device was created without %s; the "
                      "driver gets its pCode",
                      VK_SHADERMEND_WGSL_EXTENSION_NAME);
        return true;
    }
    if (info)
        return take_structure(call, chain, info, input);
    if (is_text(input->code))
        set_source(input, NULL, (const char *)input->code.words, input->code.size);
    return true;
}
