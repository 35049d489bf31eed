/* A graphics pipeline in its four parts (VK_EXT_graphics_pipeline_library). */
#include "vk/runner/internal.h"

static const struct part {
    VkGraphicsPipelineLibraryFlagsEXT subset;
    VkShaderStageFlags stages;
} parts[] = {
    {VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT},
    {VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
     VK_SHADER_STAGE_ALL_GRAPHICS & ~VK_SHADER_STAGE_FRAGMENT_BIT},
    {VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, VK_SHADER_STAGE_FRAGMENT_BIT},
    {VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT},
};

static VkPipeline create_library(struct runner *runner, const VkGraphicsPipelineCreateInfo *whole,
                                 const struct part *part)
{
    VkGraphicsPipelineLibraryCreateInfoEXT subset = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = part->subset};
    VkPipelineShaderStageCreateInfo stages[RUNNER_STAGE_LIMIT];
    VkGraphicsPipelineCreateInfo info = *whole;
    VkPipeline library = VK_NULL_HANDLE;

    info.pNext = &subset;
    info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    info.stageCount = 0;
    for (uint32_t i = 0; i < whole->stageCount; i++) {
        if (whole->pStages[i].stage & part->stages)
            stages[info.stageCount++] = whole->pStages[i];
    }
    info.pStages = info.stageCount ? stages : NULL;
    if (RUNNER_CALL(runner, vkCreateGraphicsPipelines, runner->device, VK_NULL_HANDLE, 1, &info,
                    NULL, &library))
        runner_own(runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)library);
    return library;
}

VkResult runner_create_from_libraries(struct runner *runner, VkGraphicsPipelineCreateInfo *info,
                                      void *data, VkPipeline *pipeline)
{
    VkPipeline libraries[COUNT_OF(parts)];
    VkPipelineLibraryCreateInfoKHR linked = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             NULL, COUNT_OF(libraries), libraries};
    VkGraphicsPipelineCreateInfo whole = {info->sType, &linked, .layout = info->layout,
                                          .renderPass = info->renderPass,
                                          .pMultisampleState = info->pMultisampleState};

    (void)data;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        libraries[i] = create_library(runner, info, &parts[i]);
    if (runner->result)
        return runner->result;
    return vkCreateGraphicsPipelines(runner->device, VK_NULL_HANDLE, 1, &whole, NULL, pipeline);
}
