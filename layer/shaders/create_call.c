#include "layer/shaders/create_call.h"

#include "layer/shaders/attached.h"

struct stand_in {
    VkShaderModule module;
    struct stand_in *next;
};

enum fate door_mend_input(struct door *door, struct mend_input input, struct code *code,
                          struct origin *origin)
{
    input.is_query = door->is_query;
    input.target = &door->device->target;

    struct mend_result result = mend_shader(door->device->treatment->mender, &input, &door->arena);
    *origin = (struct origin){input.wgsl.text, result.entries, result.awaits_pipeline, input};
    if (origin->is_wgsl)
        attached_report(door, &result);

    switch (result.status) {
    case MEND_CHANGED:
        door->needs_changes |= result.required;
        *code = result.code;
        return FATE_CHANGED;
    case MEND_REFUSED:
        door->needs_changes = true;
        return FATE_REFUSED;
    default:
        return FATE_KEPT;
    }
}

enum fate door_mend(struct door *door, const void **chain, struct code *code, struct origin *origin)
{
    struct mend_input input = {.code = *code};
    bool is_taken = attached_take(door, chain, &input);

    *origin = (struct origin){.is_wgsl = input.wgsl.text, .input = input};
    if (!is_taken)
        return FATE_REFUSED;
    if (!origin->is_wgsl && !logical_device_sees_shaders(door->device))
        return FATE_KEPT;
    return door_mend_input(door, input, code, origin);
}

void door_make_stand_in(struct door *door, VkShaderModuleCreateFlags flags, struct code code,
                        VkShaderModule *module)
{
    const struct logical_device *device = door->device;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, flags,
                                     code.size, code.words};
    struct stand_in *stand_in = door_allocate(door, 1, sizeof *stand_in);

    if (!stand_in || device->next.CreateShaderModule(device->handle, &info, NULL,
                                                     &stand_in->module) != VK_SUCCESS) {
        door->starved = true;
        return;
    }
    stand_in->next = door->stand_ins;
    door->stand_ins = stand_in;
    *module = stand_in->module;
}

void *door_allocate(struct door *door, size_t count, size_t size)
{
    void *items = count <= SIZE_MAX / size ? arena_allocate(&door->arena, count * size) : NULL;

    door->starved |= !items;
    return items;
}

void *door_copy(struct door *door, const void *items, size_t count, size_t size)
{
    void *copy = door_allocate(door, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

bool door_fall_back(const struct door *door)
{
    log_write(&door->device->instance->settings.log, LOG_ERROR,
              "no memory to pass mended shaders on; %s",
              door->needs_changes ? "the call fails" : "the driver gets the originals");
    return !door->needs_changes;
}

void door_close(struct door *door)
{
    const struct logical_device *device = door->device;

    for (struct stand_in *stand_in = door->stand_ins; stand_in; stand_in = stand_in->next)
        device->next.DestroyShaderModule(device->handle, stand_in->module, NULL);
    arena_free(&door->arena);
}
