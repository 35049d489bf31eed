#include "layer/shaders/stage.h"

#include "layer/shaders/attached.h"
#include "layer/shaders/stage_subgroups.h"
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

/* Leaves out the values that have no bytes, and sets `*outside` to the entry of one. False if
 * memory runs out. */
static bool read_values(struct arena *arena, const VkSpecializationInfo *info,
                        struct wgsl_override_value **values, uint32_t *count,
                        const VkSpecializationMapEntry **outside)
{
    uint32_t given = info ? info->mapEntryCount : 0;

    *count = 0;
    *outside = NULL;
    *values = arena_allocate(arena, MAX(given, 1) * sizeof **values);
    for (uint32_t i = 0; *values && i < given; i++) {
        struct wgsl_override_value value = value_of(info, i);

        if (value.bytes)
            (*values)[(*count)++] = value;
        else if (!*outside)
            *outside = &info->pMapEntries[i];
    }
    return *values;
}

/* SPIR-V can go on as its module has it, and WGSL cannot. */
static enum change fail_to_specialize(struct create_call *call, const struct shader_info *shader,
                                      const VkSpecializationMapEntry *outside)
{
    if (!outside) {
        call->out_of_memory = true;
        return shader->is_wgsl ? CHANGE_REFUSED : CHANGE_NONE;
    }
    if (shader->is_wgsl)
        return attached_refuse(call, "the specialization constant %u lies outside pData",
                               outside->constantID);
    if (!call->is_query)
        log_write(&call->device->instance->settings.log, LOG_WARN,
                  "the specialization constant %u lies outside pData; the shader goes on without "
                  "the cures that need its pipeline",
                  outside->constantID);
    return CHANGE_NONE;
}

/* Replaces `*shader` with that of the new code. */
static enum change specialize(struct create_call *call, const struct stage *stage,
                              struct shader_info *shader, struct code *code)
{
    /* The two enumerations of stages agree. */
    struct mend_stage facts = {(enum ir_stage)stage->kind};
    struct mend_input input = shader->input;
    const VkSpecializationMapEntry *outside;
    struct wgsl_override_value *values;
    uint32_t count;

    if (!read_values(&call->arena, stage->specialization, &values, &count, &outside) || outside)
        return fail_to_specialize(call, shader, outside);
    layout_table_read(call->device->layouts, stage->layout, &call->arena, &facts);
    input.pipeline = &(struct wgsl_pipeline){stage->entry_point, values, count};
    input.stage = &facts;
    input.is_checked = true;

    const struct shader_info module = *shader;
    struct code mended = input.code;

    if (create_call_mend_input(call, input, &mended, shader) == CHANGE_REFUSED && module.is_wgsl)
        return CHANGE_REFUSED;
    if (shader->has_failed && !module.is_wgsl)
        *shader = module;

    /* The module may have a cure that a selector denies to this stage, so even the original can be
     * a change. */
    if (shader->outcome.hash == module.outcome.hash)
        return CHANGE_NONE;
    *code = mended;
    return CHANGE_MADE;
}

/* The call goes on whatever becomes of the dump. */
static void dump_values(struct create_call *call, const struct stage *stage,
                        const struct dumped_constants *shader)
{
    const VkSpecializationMapEntry *outside;
    struct wgsl_override_value *values;
    uint32_t count;

    if (read_values(&call->arena, stage->specialization, &values, &count, &outside))
        log_specialization(call->device_plan->logger, &call->arena, shader, stage->entry_point,
                           (enum ir_stage)stage->kind, values, count);
}

/* --- Entry points --- */

/* NULL unless the code was compiled from WGSL that has one of the stage's name. */
static const struct wgsl_entry *find_entry_point(const struct stage *stage,
                                                 const struct shader_info *shader)
{
    for (uint32_t i = 0; i < shader->entries.count; i++) {
        if (!strcmp(shader->entries.items[i].name, stage->entry_point))
            return &shader->entries.items[i];
    }
    return NULL;
}

static enum change apply_entry_point(struct create_call *call, const struct stage *stage,
                                     const struct wgsl_entry *entry)
{
    if (!entry)
        return attached_refuse(call, "the WGSL shader has no entry point '%s'", stage->entry_point);
    /* The two enumerations agree on WGSL's stages. */
    if ((VkShaderStageFlagBits)entry->stage != stage->kind)
        return attached_refuse(call, "the WGSL entry point '%s' is for the %s stage", entry->name,
                               ir_stage_name(entry->stage));
    return stage_serve_entry_point(call, stage, entry);
}

/* --- Any stage --- */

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

    const struct wgsl_entry *entry = find_entry_point(stage, &final);

    if (change != CHANGE_REFUSED && (entry || final.is_wgsl))
        change = change_of_both(change, apply_entry_point(call, stage, entry));
    if (change != CHANGE_REFUSED && subgroup_options_any_given(&final.subgroups.options))
        change = change_of_both(change, stage_apply_subgroup_rules(call, stage, entry, &final));
    if (call->next_stage)
        add_stage(call, shader, &final);
    return change;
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
        {.sets = info->pSetLayouts, .set_count = info->setLayoutCount},
    };
}

/* --- A pipeline's stage --- */

struct stage stage_of_pipeline(VkPipelineShaderStageCreateInfo *info, VkPipelineLayout layout)
{
    return (struct stage){
        info->stage,
        info->pName,
        info->pSpecializationInfo,
        &info->pNext,
        &info->flags,
        VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
        VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
        {layout},
    };
}

/* The module was mended when it was made, and code that is chained beside it is ignored. */
static enum change mend_with_module(struct create_call *call, VkPipelineShaderStageCreateInfo *info,
                                    VkPipelineLayout layout)
{
    const struct shader_info *shader = module_table_find(call->device->modules, info->module);
    struct stage stage = stage_of_pipeline(info, layout);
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

enum change stage_mend(struct create_call *call, VkPipelineShaderStageCreateInfo *info,
                       VkPipelineLayout layout)
{
    if (info->module != VK_NULL_HANDLE)
        return mend_with_module(call, info, layout);

    const VkShaderModuleCreateInfo *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (!chained)
        return CHANGE_NONE;

    struct stage stage = stage_of_pipeline(info, layout);
    struct code code = {chained->pCode, chained->codeSize};
    struct shader_info shader;
    enum change change = create_call_mend(call, &info->pNext, &code, &shader);

    if (change != CHANGE_REFUSED)
        change = change_of_both(change, stage_specialize(call, &stage, &shader, &code));
    return change == CHANGE_MADE ? replace_chained(call, info, code, shader.is_wgsl) : change;
}
