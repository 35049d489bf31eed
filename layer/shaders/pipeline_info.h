/* The create-infos of the three kinds of pipeline, as one type. */
#ifndef LAYER_SHADERS_PIPELINE_INFO_H
#define LAYER_SHADERS_PIPELINE_INFO_H

#include "layer/shaders/create_call.h"

union pipeline_info {
    struct {
        VkStructureType sType;
        const void *pNext;
        VkPipelineCreateFlags flags;
    } common;
    VkComputePipelineCreateInfo compute;
    VkGraphicsPipelineCreateInfo graphics;
    VkRayTracingPipelineCreateInfoKHR ray_tracing;
};

/* Copies the application's create-info. False for a kind that the layer does not know. */
bool pipeline_info_read(union pipeline_info *pipeline, const void *info);

/* The effective flags: those of a chained VkPipelineCreateFlags2CreateInfo, if there is one. */
VkFlags64 pipeline_info_flags(const union pipeline_info *pipeline);

enum {
    SUBSET_VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    SUBSET_PRE_RASTERIZATION = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    SUBSET_FRAGMENT_SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    SUBSET_FRAGMENT_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
};

/* The subsets of state that it has of its own, and not from libraries. */
VkGraphicsPipelineLibraryFlagsEXT pipeline_info_subsets(const union pipeline_info *graphics);

/* The count is 0 where the driver ignores the stages. */
const VkPipelineShaderStageCreateInfo *pipeline_info_stages(const union pipeline_info *pipeline);
uint32_t pipeline_info_stage_count(const union pipeline_info *pipeline);

VkPipelineLayout pipeline_info_layout(const union pipeline_info *pipeline);

/* Whether a stage has a module's identifier in place of its code. */
bool pipeline_info_has_identifier(const union pipeline_info *pipeline);

/* Mends the stages that the driver will look at. The others are never read: they may dangle. */
enum change pipeline_info_mend(struct create_call *call, union pipeline_info *pipeline);

#endif
