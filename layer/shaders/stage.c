#include "layer/shaders/stage.h"

#include "layer/shaders/attached.h"
#include "vk/chain.h"

/* --- Overrides --- */

static enum fate read_specialization(struct door *door, const VkSpecializationInfo *info,
                                     struct wgsl_pipeline *pipeline)
{
    if (!info || !info->mapEntryCount)
        return FATE_KEPT;

    struct wgsl_override_value *values = door_allocate(door, info->mapEntryCount, sizeof *values);
    if (!values)
        return FATE_REFUSED;
    for (uint32_t i = 0; i < info->mapEntryCount; i++) {
        VkSpecializationMapEntry entry = info->pMapEntries[i];

        if (!info->pData || entry.offset > info->dataSize ||
            entry.size > info->dataSize - entry.offset)
            return attached_refuse(door, "the specialization constant %u lies outside pData",
                                   entry.constantID);
        values[i] = (struct wgsl_override_value){
            .id = entry.constantID,
            .bytes = (const char *)info->pData + entry.offset,
            .size = entry.size,
        };
    }
    pipeline->values = values;
    pipeline->value_count = info->mapEntryCount;
    return FATE_KEPT;
}

/* Replaces `*origin` with that of the new code. */
static enum fate specialize(struct door *door, const struct stage *stage, struct origin *origin,
                            struct code *code)
{
    struct wgsl_pipeline pipeline = {stage->entry_point};
    struct mend_input input = origin->input;

    if (read_specialization(door, stage->specialization, &pipeline) == FATE_REFUSED)
        return FATE_REFUSED;
    input.pipeline = &pipeline;
    input.is_checked = true;
    return door_mend_input(door, input, code, origin);
}

/* --- Subgroups --- */

static enum fate require_subgroup_size(struct door *door, const struct stage *stage, uint32_t size)
{
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *given =
        chain_find(*stage->chain, required.sType);

    door->needs_changes = true;
    *stage->flags = (*stage->flags & ~stage->varying_subgroups_bit) | stage->full_subgroups_bit;
    if (given && given->requiredSubgroupSize != size)
        return attached_refuse(door, "the stage requires subgroups of %u, but '%s' asks for %u",
                               given->requiredSubgroupSize, stage->entry_point, size);
    if (given)
        return FATE_CHANGED;

    required.pNext = (void *)*stage->chain;
    required.requiredSubgroupSize = size;
    const void *added = door_copy(door, &required, 1, sizeof required);
    if (added)
        *stage->chain = added;
    return FATE_CHANGED;
}

/* Before SPIR-V 1.6, SubgroupSize may otherwise read the device's usual size instead of the real
 * one. A stage that asks for a size, or for full subgroups of the usual one, has settled that. */
static enum fate allow_varying_subgroups(const struct door *door, const struct stage *stage)
{
    if (!ir_target_has(&door->device->target, IR_FEATURE_SUBGROUP_SIZE_CONTROL) ||
        *stage->flags & (stage->varying_subgroups_bit | stage->full_subgroups_bit) ||
        chain_find(*stage->chain,
                   VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO))
        return FATE_KEPT;
    *stage->flags |= stage->varying_subgroups_bit;
    return FATE_CHANGED;
}

static enum fate serve_entry_point(struct door *door, const struct stage *stage,
                                   const struct origin *origin)
{
    for (uint32_t i = 0; i < origin->entries.count; i++) {
        const struct wgsl_entry *entry = &origin->entries.items[i];

        if (strcmp(entry->name, stage->entry_point) != 0)
            continue;
        /* The two enumerations agree on WGSL's stages. */
        if ((VkShaderStageFlagBits)entry->stage != stage->kind)
            return attached_refuse(door, "the WGSL entry point '%s' is for the %s stage",
                                   entry->name, ir_stage_name(entry->stage));
        if (entry->subgroup_size)
            return require_subgroup_size(door, stage, entry->subgroup_size);
        return entry->reads_subgroup_size ? allow_varying_subgroups(door, stage) : FATE_KEPT;
    }
    return origin->is_wgsl ? attached_refuse(door, "the WGSL shader has no entry point '%s'",
                                             stage->entry_point)
                           : FATE_KEPT;
}

enum fate stage_fit(struct door *door, const struct stage *stage, const struct origin *origin,
                    struct code *code)
{
    struct origin final = *origin;
    enum fate fate = origin->awaits_pipeline ? specialize(door, stage, &final, code) : FATE_KEPT;

    return fate == FATE_REFUSED ? fate : fate_of_both(fate, serve_entry_point(door, stage, &final));
}

/* --- A pipeline's stage --- */

static struct stage stage_of(VkPipelineShaderStageCreateInfo *info)
{
    return (struct stage){
        info->stage,
        info->pName,
        info->pSpecializationInfo,
        &info->pNext,
        &info->flags,
        VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
        VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
    };
}

/* The module was mended when it was made, and code that is chained beside it is ignored. */
static enum fate mend_with_module(struct door *door, VkPipelineShaderStageCreateInfo *info)
{
    const struct origin *origin = origins_find(door->device->origins, info->module);
    struct stage stage = stage_of(info);
    struct code code = {0};
    enum fate fate = origin ? stage_fit(door, &stage, origin, &code) : FATE_KEPT;

    if (fate == FATE_CHANGED && code.words)
        door_make_stand_in(door, 0, code, &info->module);
    return fate;
}

static enum fate replace_chained(struct door *door, VkPipelineShaderStageCreateInfo *info,
                                 struct code code, bool is_wgsl)
{
    const VkShaderModuleCreateInfo *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);

    if (chain_can_edit(info->pNext, chained)) {
        VkShaderModuleCreateInfo *copy = chain_edit(&door->arena, &info->pNext, chained);

        door->starved |= !copy;
        if (copy) {
            copy->pCode = code.words;
            copy->codeSize = code.size;
        }
    } else if (is_wgsl) {
        return attached_refuse_chain(door);
    } else {
        /* A stage's module outranks the code in its chain, which can therefore stay as it is. */
        door_make_stand_in(door, chained->flags, code, &info->module);
    }
    return FATE_CHANGED;
}

enum fate stage_mend(struct door *door, VkPipelineShaderStageCreateInfo *info)
{
    if (info->module != VK_NULL_HANDLE)
        return mend_with_module(door, info);

    const VkShaderModuleCreateInfo *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (!chained)
        return FATE_KEPT;

    struct stage stage = stage_of(info);
    struct code code = {chained->pCode, chained->codeSize};
    struct origin origin;
    enum fate fate = door_mend(door, &info->pNext, &code, &origin);

    if (fate != FATE_REFUSED)
        fate = fate_of_both(fate, stage_fit(door, &stage, &origin, &code));
    return fate == FATE_CHANGED ? replace_chained(door, info, code, origin.is_wgsl) : fate;
}
