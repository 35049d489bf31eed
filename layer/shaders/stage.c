#include "layer/shaders/stage.h"

#include "layer/shaders/attached.h"
#include "vk/chain.h"

/* --- Overrides and specialization constants --- */

/* It has no bytes if they lie outside the data: VUID-VkSpecializationInfo-offset-00773 and
 * VUID-VkSpecializationInfo-pMapEntries-00774. */
static struct wgsl_override_value value_of(const VkSpecializationInfo *info, uint32_t index)
{
    VkSpecializationMapEntry entry = info->pMapEntries[index];
    bool is_inside = info->pData && entry.offset <= info->dataSize &&
                     entry.size <= info->dataSize - entry.offset;

    return (struct wgsl_override_value){
        .id = entry.constantID,
        .bytes = is_inside ? (const char *)info->pData + entry.offset : NULL,
        .size = entry.size,
    };
}

static enum change read_specialization(struct create_call *call, const VkSpecializationInfo *info,
                                       struct wgsl_pipeline *pipeline)
{
    if (!info || !info->mapEntryCount)
        return CHANGE_NONE;

    struct wgsl_override_value *values =
        create_call_allocate(call, info->mapEntryCount, sizeof *values);
    if (!values)
        return CHANGE_REFUSED;
    for (uint32_t i = 0; i < info->mapEntryCount; i++) {
        values[i] = value_of(info, i);
        if (!values[i].bytes)
            return attached_refuse(call, "the specialization constant %u lies outside pData",
                                   values[i].id);
    }
    pipeline->values = values;
    pipeline->value_count = info->mapEntryCount;
    return CHANGE_NONE;
}

/* Replaces `*shader` with that of the new code. */
static enum change specialize(struct create_call *call, const struct stage *stage,
                              struct shader_info *shader, struct code *code)
{
    struct wgsl_pipeline pipeline = {stage->entry_point};
    struct mend_input input = shader->input;

    if (read_specialization(call, stage->specialization, &pipeline) == CHANGE_REFUSED)
        return CHANGE_REFUSED;
    input.pipeline = &pipeline;
    input.is_checked = true;
    return create_call_mend_input(call, input, code, shader);
}

/* The call goes on whatever becomes of the dump. */
static void dump_values(struct create_call *call, const struct stage *stage,
                        const struct dumped_constants *shader)
{
    const VkSpecializationInfo *info = stage->specialization;
    uint32_t given = info ? info->mapEntryCount : 0, count = 0;
    struct wgsl_override_value *values =
        arena_allocate(&call->arena, MAX(given, 1) * sizeof *values);

    if (!values)
        return;
    for (uint32_t i = 0; i < given; i++) {
        values[count] = value_of(info, i);
        count += values[count].bytes != NULL;
    }
    /* The two enumerations of stages agree. */
    log_specialization(call->device_plan->logger, &call->arena, shader, stage->entry_point,
                       (enum ir_stage)stage->kind, values, count);
}

/* --- Subgroups --- */

/* A required size excludes a varying one: VUID-VkPipelineShaderStageCreateInfo-pNext-02754. */
static enum change require_subgroup_size(struct create_call *call, const struct stage *stage,
                                         uint32_t size)
{
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *given =
        chain_find(*stage->chain, required.sType);

    call->needs_changes = true;
    *stage->flags = (*stage->flags & ~stage->varying_subgroups_bit) | stage->full_subgroups_bit;
    if (given && given->requiredSubgroupSize != size)
        return attached_refuse(call, "the stage requires subgroups of %u, but '%s' asks for %u",
                               given->requiredSubgroupSize, stage->entry_point, size);
    if (given)
        return CHANGE_MADE;

    required.pNext = (void *)*stage->chain;
    required.requiredSubgroupSize = size;
    const void *added = create_call_copy(call, &required, 1, sizeof required);
    if (added)
        *stage->chain = added;
    return CHANGE_MADE;
}

/* Before SPIR-V 1.6, SubgroupSize gives the device's default size unless the stage allows it to
 * vary (Vulkan, "Varying Subgroup Size"). A stage that requires a size or full subgroups already
 * reads the real one. */
static enum change allow_varying_subgroups(const struct create_call *call,
                                           const struct stage *stage)
{
    if (!ir_target_has(&call->device->target, IR_FEATURE_SUBGROUP_SIZE_CONTROL) ||
        *stage->flags & (stage->varying_subgroups_bit | stage->full_subgroups_bit) ||
        chain_find(*stage->chain,
                   VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO))
        return CHANGE_NONE;
    *stage->flags |= stage->varying_subgroups_bit;
    return CHANGE_MADE;
}

static enum change apply_entry_point(struct create_call *call, const struct stage *stage,
                                     const struct shader_info *shader)
{
    for (uint32_t i = 0; i < shader->entries.count; i++) {
        const struct wgsl_entry *entry = &shader->entries.items[i];

        if (strcmp(entry->name, stage->entry_point) != 0)
            continue;
        /* The two enumerations agree on WGSL's stages. */
        if ((VkShaderStageFlagBits)entry->stage != stage->kind)
            return attached_refuse(call, "the WGSL entry point '%s' is for the %s stage",
                                   entry->name, ir_stage_name(entry->stage));
        if (entry->subgroup_size)
            return require_subgroup_size(call, stage, entry->subgroup_size);
        return entry->reads_subgroup_size ? allow_varying_subgroups(call, stage) : CHANGE_NONE;
    }
    return shader->is_wgsl ? attached_refuse(call, "the WGSL shader has no entry point '%s'",
                                             stage->entry_point)
                           : CHANGE_NONE;
}

static void add_stage(struct create_call *call, const struct shader_info *given,
                      const struct shader_info *final)
{
    struct mended_stage *stage = arena_allocate(&call->arena, sizeof *stage);

    if (!stage)
        return;
    *stage = (struct mended_stage){given->input, final->outcome};
    *call->next_stage = stage;
    call->next_stage = &stage->next;
}

enum change stage_specialize(struct create_call *call, const struct stage *stage,
                             const struct shader_info *shader, struct code *code)
{
    struct shader_info final = *shader;

    if (shader->dumped.hash && !call->is_query)
        dump_values(call, stage, &shader->dumped);

    enum change change =
        shader->awaits_pipeline ? specialize(call, stage, &final, code) : CHANGE_NONE;

    if (call->next_stage)
        add_stage(call, shader, &final);
    return change == CHANGE_REFUSED
               ? change
               : change_of_both(change, apply_entry_point(call, stage, &final));
}

struct stage stage_of_shader_object(VkShaderCreateInfoEXT *info)
{
    return (struct stage){
        info->stage,
        info->pName,
        info->pSpecializationInfo,
        &info->pNext,
        &info->flags,
        VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT,
        VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT,
    };
}

/* --- A pipeline's stage --- */

struct stage stage_of_pipeline(VkPipelineShaderStageCreateInfo *info)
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
static enum change mend_with_module(struct create_call *call, VkPipelineShaderStageCreateInfo *info)
{
    const struct shader_info *shader = module_table_find(call->device->modules, info->module);
    struct stage stage = stage_of_pipeline(info);
    struct code code = {0};
    enum change change = shader ? stage_specialize(call, &stage, shader, &code) : CHANGE_NONE;

    if (change == CHANGE_MADE && code.words)
        create_call_make_temporary_module(call, 0, code, &info->module);
    return change;
}

static enum change replace_chained(struct create_call *call, VkPipelineShaderStageCreateInfo *info,
                                   struct code code, bool is_wgsl)
{
    const VkShaderModuleCreateInfo *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);

    if (chain_can_edit(info->pNext, chained)) {
        VkShaderModuleCreateInfo *copy = chain_edit(&call->arena, &info->pNext, chained);

        call->out_of_memory |= !copy;
        if (copy) {
            copy->pCode = code.words;
            copy->codeSize = code.size;
        }
    } else if (is_wgsl) {
        return attached_refuse_chain(call);
    } else {
        /* The driver ignores chained code if the stage has a module, so the chain can stay as it
         * is. */
        create_call_make_temporary_module(call, chained->flags, code, &info->module);
    }
    return CHANGE_MADE;
}

enum change stage_mend(struct create_call *call, VkPipelineShaderStageCreateInfo *info)
{
    if (info->module != VK_NULL_HANDLE)
        return mend_with_module(call, info);

    const VkShaderModuleCreateInfo *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (!chained)
        return CHANGE_NONE;

    struct stage stage = stage_of_pipeline(info);
    struct code code = {chained->pCode, chained->codeSize};
    struct shader_info shader;
    enum change change = create_call_mend(call, &info->pNext, &code, &shader);

    if (change != CHANGE_REFUSED)
        change = change_of_both(change, stage_specialize(call, &stage, &shader, &code));
    return change == CHANGE_MADE ? replace_chained(call, info, code, shader.is_wgsl) : change;
}
