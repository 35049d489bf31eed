/* The calls that create pipelines, whose stages may carry their code in their chains. */
#include "layer/hooks.h"
#include "layer/shaders/batch.h"
#include "layer/shaders/pipeline_info.h"
#include "vk/chain.h"

struct pipeline_kind {
    size_t size, base_index_offset;
    VkResult refusal; /* the most specific error that vk.xml allows the call */
};

#define KIND(type, refusal)                                                                        \
    {                                                                                              \
        sizeof(type), offsetof(type, basePipelineIndex), refusal                                   \
    }

static const struct pipeline_kind compute =
    KIND(VkComputePipelineCreateInfo, VK_ERROR_INVALID_SHADER_NV);
static const struct pipeline_kind graphics =
    KIND(VkGraphicsPipelineCreateInfo, VK_ERROR_INVALID_SHADER_NV);
static const struct pipeline_kind ray_tracing =
    KIND(VkRayTracingPipelineCreateInfoKHR, VK_ERROR_UNKNOWN);

/* Deriving is only a hint, so a pipeline can do without its base (Vulkan, "Pipeline
 * Derivatives"). False if the flag is in a structure that cannot be copied. */
static bool drop_base(struct create_call *call, union pipeline_info *pipeline)
{
    VkPipelineCreateFlags2CreateInfoKHR *wide = chain_find(
        pipeline->common.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);

    pipeline->common.flags &= ~(VkFlags)VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    if (!wide)
        return true;
    wide = chain_edit(&call->arena, &pipeline->common.pNext, wide);
    if (wide)
        wide->flags &= ~(VkFlags64)VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    return wide;
}

/* A derivative may name its base by an index into the batch, which is wrong once an earlier item
 * is left out. VUID-VkGraphicsPipelineCreateInfo-flags-07985. */
static enum change fix_base_index(struct create_call *call, const struct pipeline_kind *kind,
                                  union pipeline_info *pipeline, uint32_t first_gap)
{
    int32_t *base = (int32_t *)((char *)pipeline + kind->base_index_offset);

    if (!(pipeline_info_flags(pipeline) & VK_PIPELINE_CREATE_DERIVATIVE_BIT) ||
        *base < (int64_t)first_gap)
        return CHANGE_NONE;
    *base = -1;
    return drop_base(call, pipeline) ? CHANGE_MADE : CHANGE_REFUSED;
}

/* A program must be ready to give the code in place of a module's identifier:
 * VUID-VkPipelineShaderStageModuleIdentifierCreateInfoEXT-pNext-06851. A cure for one stage leaves
 * the module as it is, so its identifier could find what the driver has cached without the cure. */
static bool needs_code(const struct logical_device *device)
{
    return device->live || device->watch.watch ||
           (device->device_plan && device->device_plan->plan->looks_at_stages);
}

/* False if there is nothing to call the driver for. */
static bool mend_batch(struct batch *batch, const struct pipeline_kind *kind, VkDevice handle,
                       const void *infos, uint32_t count)
{
    uint32_t first_gap = count;
    bool stopped = false;

    *batch = batch_open(handle, infos, count, kind->size);
    for (uint32_t i = 0; i < count; i++) {
        union pipeline_info pipeline;

        memcpy(&pipeline, (const char *)infos + i * kind->size, kind->size);
        batch_begin_item(batch, i);

        bool lacks_code = needs_code(batch->call.device) && pipeline_info_has_identifier(&pipeline);
        enum change change =
            stopped || lacks_code ? CHANGE_REFUSED : pipeline_info_mend(&batch->call, &pipeline);
        if (first_gap < i)
            change =
                change_of_both(change, fix_base_index(&batch->call, kind, &pipeline, first_gap));

        if (change == CHANGE_MADE) {
            batch_replace(batch, i, &pipeline);
        } else if (change == CHANGE_REFUSED) {
            batch_refuse(batch, i, lacks_code ? VK_PIPELINE_COMPILE_REQUIRED : kind->refusal);
            first_gap = MIN(first_gap, i);
            stopped |=
                pipeline_info_flags(&pipeline) & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
        }
    }
    return batch_compact(batch);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateComputePipelines(VkDevice handle, VkPipelineCache cache,
                                                           uint32_t count,
                                                           const VkComputePipelineCreateInfo *infos,
                                                           const VkAllocationCallbacks *allocator,
                                                           VkPipeline *pipelines)
{
    VkResult result = VK_SUCCESS;
    struct batch batch;

    if (mend_batch(&batch, &compute, handle, infos, count))
        result = batch.call.device->next.CreateComputePipelines(handle, cache, batch.sent_count,
                                                                batch.sent, allocator, pipelines);
    return batch_finish(&batch, result, pipelines);
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    VkResult result = VK_SUCCESS;
    struct batch batch;

    if (mend_batch(&batch, &graphics, handle, infos, count))
        result = batch.call.device->next.CreateGraphicsPipelines(handle, cache, batch.sent_count,
                                                                 batch.sent, allocator, pipelines);
    return batch_finish(&batch, result, pipelines);
}

/* A changed call is not deferred, since the operation would read the layer's copies after they
 * are freed. Vulkan, "Requesting Deferral" allows that. */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines)
{
    VkDeferredOperationKHR sent_operation = VK_NULL_HANDLE;
    VkResult result = VK_SUCCESS;
    struct batch batch;

    if (mend_batch(&batch, &ray_tracing, handle, infos, count)) {
        if (batch.sent == infos)
            sent_operation = operation;
        result = batch.call.device->next.CreateRayTracingPipelinesKHR(
            handle, sent_operation, cache, batch.sent_count, batch.sent, allocator, pipelines);
    }
    result = batch_finish(&batch, result, pipelines);
    return result == VK_SUCCESS && sent_operation != operation ? VK_OPERATION_NOT_DEFERRED_KHR
                                                               : result;
}
