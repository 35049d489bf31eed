/* The calls of VK_KHR_pipeline_binary. They compile nothing, but look up what the driver has
 * compiled, so they must see the code that it would be given. Vulkan, "Pipeline Binaries". */
#include "layer/hooks.h"
#include "layer/shaders/pipeline_info.h"

/* A VkPipelineCreateInfoKHR with the pipeline that it leads to. */
struct pipeline_query {
    VkPipelineCreateInfoKHR info;
    union pipeline_info pipeline;
};

/* Points `*info` at `query` if a stage has changed. */
static VkResult mend_query(struct create_call *call, const VkPipelineCreateInfoKHR **info,
                           struct pipeline_query *query)
{
    if (!(*info)->pNext || !pipeline_info_read(&query->pipeline, (*info)->pNext))
        return VK_SUCCESS;

    enum change change = pipeline_info_mend(call, &query->pipeline);

    /* Falling back to the original is not safe here: its key would find the binary of an
     * unmended shader. */
    if (call->out_of_memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (change == CHANGE_MADE) {
        query->info = (VkPipelineCreateInfoKHR){(*info)->sType, &query->pipeline};
        *info = &query->info;
    }
    return change == CHANGE_REFUSED ? VK_ERROR_UNKNOWN : VK_SUCCESS;
}

static void mark_global_key(const struct logical_device *device, VkPipelineBinaryKeyKHR *key)
{
    if (!logical_device_sees_shaders(device))
        return;
    while (key->keySize < VK_UUID_SIZE)
        key->key[key->keySize++] = 0;
    device_plan_mark_key(device->device_plan, key->key);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetPipelineKeyKHR(VkDevice handle,
                                                      const VkPipelineCreateInfoKHR *info,
                                                      VkPipelineBinaryKeyKHR *key)
{
    struct create_call call = create_call_open(handle, true);
    struct pipeline_query query;
    VkResult result = info ? mend_query(&call, &info, &query) : VK_SUCCESS;

    if (result == VK_SUCCESS)
        result = call.device->next.GetPipelineKeyKHR(handle, info, key);
    if (result == VK_SUCCESS && !info)
        mark_global_key(call.device, key);
    create_call_close(&call);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineBinariesKHR(
    VkDevice handle, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *binaries)
{
    struct create_call call = create_call_open(handle, true);
    VkPipelineBinaryCreateInfoKHR mended = *info;
    VkResult result = VK_SUCCESS;
    struct pipeline_query query;

    if (info->pPipelineCreateInfo)
        result = mend_query(&call, &mended.pPipelineCreateInfo, &query);
    if (result == VK_SUCCESS) {
        result = call.device->next.CreatePipelineBinariesKHR(handle, &mended, allocator, binaries);
    } else if (binaries->pPipelineBinaries) {
        for (uint32_t i = 0; i < binaries->pipelineBinaryCount; i++)
            binaries->pPipelineBinaries[i] = VK_NULL_HANDLE;
    }
    create_call_close(&call);
    return result;
}
