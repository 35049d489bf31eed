#include "layer/door.h"

#include "layer/chain.h"

/* A module that is made for one call, in place of code that is chained out of reach. */
struct stand_in {
    VkShaderModule module;
    struct stand_in *next;
};

enum fate door_mend(struct door *door, struct code *code)
{
    if (!logical_device_sees_shaders(door->device))
        return FATE_KEPT;

    struct mend_input input = {.code = *code, .is_query = door->is_query};
    struct mend_result result = mend_shader(door->device->treatment->mender, &input, &door->arena);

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

enum fate door_mend_module(struct door *door, VkShaderModuleCreateInfo *module)
{
    struct code code = {module->pCode, module->codeSize};
    enum fate fate = door_mend(door, &code);

    module->pCode = code.words;
    module->codeSize = code.size;
    return fate;
}

/* A stage's module outranks the code in its chain, which can therefore stay as it is. */
static bool use_stand_in(struct door *door, VkPipelineShaderStageCreateInfo *stage,
                         VkShaderModuleCreateInfo module)
{
    const struct logical_device *device = door->device;
    struct stand_in *stand_in = door_allocate(door, 1, sizeof *stand_in);

    module.pNext = NULL;
    if (!stand_in || device->next.CreateShaderModule(device->handle, &module, NULL,
                                                     &stand_in->module) != VK_SUCCESS)
        return false;
    stand_in->next = door->stand_ins;
    door->stand_ins = stand_in;
    stage->module = stand_in->module;
    return true;
}

static bool replace_chained(struct door *door, VkPipelineShaderStageCreateInfo *stage,
                            const void *chained, const VkShaderModuleCreateInfo *module)
{
    if (!chain_can_edit(stage->pNext, chained))
        return use_stand_in(door, stage, *module);

    VkShaderModuleCreateInfo *copy = chain_edit(&door->arena, &stage->pNext, chained);
    if (copy)
        *copy = *module;
    return copy;
}

enum fate door_mend_stage(struct door *door, VkPipelineShaderStageCreateInfo *stage)
{
    /* A module was mended when it was made, and code that is chained beside it is ignored. */
    if (stage->module != VK_NULL_HANDLE)
        return FATE_KEPT;

    const VkShaderModuleCreateInfo *chained =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (!chained)
        return FATE_KEPT;

    VkShaderModuleCreateInfo module = *chained;
    enum fate fate = door_mend_module(door, &module);
    if (fate == FATE_CHANGED && !replace_chained(door, stage, chained, &module))
        door->starved = true;
    return fate;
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
