#include "layer/shaders/stage_subgroups.h"

#include "layer/shaders/attached.h"
#include "vk/chain.h"

#include <inttypes.h>

static const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *
required_size_of(const struct stage *stage)
{
    return chain_find(*stage->chain,
                      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
}

static struct subgroup_request request_of(const struct stage *stage)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *given = required_size_of(stage);

    return (struct subgroup_request){given ? given->requiredSubgroupSize : 0,
                                     *stage->flags & stage->full_subgroups_bit,
                                     *stage->flags & stage->varying_subgroups_bit};
}

/* False, and no change, if the chain cannot be copied. */
static bool set_request(struct create_call *call, const struct stage *stage,
                        struct subgroup_request request)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *given = required_size_of(stage);
    const void *chain = *stage->chain;

    if (request.size != request_of(stage).size) {
        if (given && !chain_remove(&call->arena, &chain, given))
            return false;

        VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
            (void *)chain, request.size};
        if (request.size && !(chain = create_call_copy(call, &required, 1, sizeof required)))
            return false;
    }
    *stage->chain = chain;
    *stage->flags &= ~(stage->full_subgroups_bit | stage->varying_subgroups_bit);
    *stage->flags |= (request.is_full ? stage->full_subgroups_bit : 0) |
                     (request.may_vary ? stage->varying_subgroups_bit : 0);
    return true;
}

/* A required size excludes a varying one: VUID-VkPipelineShaderStageCreateInfo-pNext-02754. */
static enum change require_subgroup_size(struct create_call *call, const struct stage *stage,
                                         uint32_t size)
{
    uint32_t given = request_of(stage).size;

    call->needs_changes = true;
    if (given && given != size)
        return attached_refuse(call, "the stage requires subgroups of %u, but '%s' asks for %u",
                               given, stage->entry_point, size);
    set_request(call, stage, (struct subgroup_request){size, .is_full = true});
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
        required_size_of(stage))
        return CHANGE_NONE;
    *stage->flags |= stage->varying_subgroups_bit;
    return CHANGE_MADE;
}

enum change stage_serve_entry_point(struct create_call *call, const struct stage *stage,
                                    const struct wgsl_entry *entry)
{
    if (entry->subgroup_size)
        return require_subgroup_size(call, stage, entry->subgroup_size);
    return entry->reads_subgroup_size ? allow_varying_subgroups(call, stage) : CHANGE_NONE;
}

static uint64_t key_of(struct subgroup_request request)
{
    return (uint64_t)request.size << 2 | request.is_full << 1 | request.may_vary;
}

enum change stage_apply_subgroup_rules(struct create_call *call, const struct stage *stage,
                                       const struct wgsl_entry *entry, struct shader_info *shader)
{
    const struct log *log = &call->device->instance->settings.log;
    const char *name = ir_stage_name((enum ir_stage)stage->kind);
    struct subgroup_request given = request_of(stage), request = given;
    const char *obstacle = entry && entry->subgroup_size
                               ? "its WGSL has @subgroup_size"
                               : subgroup_request_edit(&request, stage->kind, &shader->subgroups,
                                                       &call->device->subgroup_limits);
    bool changes = key_of(request) != key_of(given);

    if (changes && !set_request(call, stage, request)) {
        obstacle = "its pNext chain cannot be copied";
        changes = false;
    }
    if (changes && !call->is_query)
        log_write(log, LOG_INFO,
                  "shader %016" PRIx64 ": the %s stage gets subgroups: size=%u full=%s varying=%s",
                  shader->hash, name, request.size, request.is_full ? "true" : "false",
                  request.may_vary ? "true" : "false");
    if (obstacle && !call->is_query)
        log_write(log, LOG_INFO, "shader %016" PRIx64 ": the subgroups of the %s stage %s: %s",
                  shader->hash, name, changes ? "are not made full" : "are left alone", obstacle);
    if (!changes)
        return CHANGE_NONE;
    shader->outcome.hash = hash_mix(shader->outcome.hash, key_of(request) + 1);
    return CHANGE_MADE;
}
