#include "layer/shaders/pipeline_info.h"

#include "layer/shaders/stage.h"
#include "vk/chain.h"

bool pipeline_info_read(union pipeline_info *pipeline, const void *info)
{
    switch (*(const VkStructureType *)info) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        pipeline->compute = *(const VkComputePipelineCreateInfo *)info;
        return true;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        pipeline->graphics = *(const VkGraphicsPipelineCreateInfo *)info;
        return true;
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        pipeline->ray_tracing = *(const VkRayTracingPipelineCreateInfoKHR *)info;
        return true;
    default:
        return false;
    }
}

VkFlags64 pipeline_info_flags(const union pipeline_info *pipeline)
{
    const VkPipelineCreateFlags2CreateInfoKHR *wide = chain_find(
        pipeline->common.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    return wide ? wide->flags : pipeline->common.flags;
}

static bool comes_from_binaries(const union pipeline_info *pipeline)
{
    const VkPipelineBinaryInfoKHR *binaries =
        chain_find(pipeline->common.pNext, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    return binaries && binaries->binaryCount > 0;
}

/* Vulkan, "Graphics Pipelines". */
VkGraphicsPipelineLibraryFlagsEXT pipeline_info_subsets(const union pipeline_info *graphics)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *subsets = chain_find(
        graphics->common.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *linked =
        chain_find(graphics->common.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);

    if (subsets)
        return subsets->flags;

    /* Without that structure, a library or a linked pipeline has no state of its own. */
    if (pipeline_info_flags(graphics) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ||
        (linked && linked->libraryCount > 0))
        return 0;
    return SUBSET_VERTEX_INPUT | SUBSET_PRE_RASTERIZATION | SUBSET_FRAGMENT_SHADER |
           SUBSET_FRAGMENT_OUTPUT;
}

uint32_t pipeline_info_stage_count(const union pipeline_info *pipeline)
{
    switch (pipeline->common.sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return 1;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return pipeline_info_subsets(pipeline) & (SUBSET_PRE_RASTERIZATION | SUBSET_FRAGMENT_SHADER)
                   ? pipeline->graphics.stageCount
                   : 0;
    default:
        return pipeline->ray_tracing.stageCount;
    }
}

const VkPipelineShaderStageCreateInfo *pipeline_info_stages(const union pipeline_info *pipeline)
{
    switch (pipeline->common.sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return &pipeline->compute.stage;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return pipeline->graphics.pStages;
    default:
        return pipeline->ray_tracing.pStages;
    }
}

VkPipelineLayout pipeline_info_layout(const union pipeline_info *pipeline)
{
    switch (pipeline->common.sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return pipeline->compute.layout;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return pipeline->graphics.layout;
    default:
        return pipeline->ray_tracing.layout;
    }
}

bool pipeline_info_has_identifier(const union pipeline_info *pipeline)
{
    const VkPipelineShaderStageCreateInfo *stages = pipeline_info_stages(pipeline);
    uint32_t count = comes_from_binaries(pipeline) ? 0 : pipeline_info_stage_count(pipeline);

    for (uint32_t i = 0; i < count; i++) {
        const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier =
            chain_find(stages[i].pNext,
                       VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);

        if (identifier && identifier->identifierSize)
            return true;
    }
    return false;
}

static enum change mend_stages(struct create_call *call,
                               const VkPipelineShaderStageCreateInfo **stages, uint32_t count,
                               VkPipelineLayout layout)
{
    VkPipelineShaderStageCreateInfo *copies = NULL;
    enum change all = CHANGE_NONE;

    for (uint32_t i = 0; i < count; i++) {
        VkPipelineShaderStageCreateInfo stage = (*stages)[i];
        enum change change = stage_mend(call, &stage, layout);

        if (change == CHANGE_MADE && !copies)
            copies = create_call_copy(call, *stages, count, sizeof stage);
        if (copies)
            copies[i] = stage;
        all = change_of_both(all, change);
    }
    if (copies)
        *stages = copies;
    return all;
}

enum change pipeline_info_mend(struct create_call *call, union pipeline_info *pipeline)
{
    VkPipelineLayout layout = pipeline_info_layout(pipeline);

    if (comes_from_binaries(pipeline))
        return CHANGE_NONE;

    switch (pipeline->common.sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return stage_mend(call, &pipeline->compute.stage, layout);
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return mend_stages(call, &pipeline->graphics.pStages, pipeline_info_stage_count(pipeline),
                           layout);
    default:
        return mend_stages(call, &pipeline->ray_tracing.pStages, pipeline->ray_tracing.stageCount,
                           layout);
    }
}
