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

/* Mends the stages that the driver will look at. The others are never read: they may dangle. */
enum change pipeline_info_mend(struct create_call *call, union pipeline_info *pipeline);

#endif
