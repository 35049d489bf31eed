#include "tests/layer/tour.h"

static void create_shaders_every_way(void)
{
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = negate_comp.size, .pCode = negate_comp.words};
    VkBaseInStructure unknown = {UNKNOWN_STRUCTURE_TYPE, (const void *)&code};
    VkComputePipelineCreateInfo compute[] = {compute_info(&code, 1), compute_info(&unknown, 2)};
    VkGraphicsPipelineCreateInfo graphics = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .stageCount = 1, .pStages = &compute[0].stage};
    VkShaderCreateInfoEXT object = shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, negate_comp);
    VkShaderModuleIdentifierEXT identifier = {VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    VkPipelineCreateInfoKHR lookup = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, &compute[0]};
    VkPipelineBinaryKeyKHR key = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR};
    VkDevice device = runner.device;
    VkPipeline pipelines[COUNT_OF(compute)];
    VkShaderEXT shader;

    runner_create_stage(&runner, &(struct runner_shader){code.pCode, code.codeSize});
    (void)RUNNER_CALL(&runner, vkCreateComputePipelines, device, VK_NULL_HANDLE, COUNT_OF(compute),
                      compute, NULL, pipelines);
    (void)RUNNER_CALL(&runner, vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &graphics,
                      NULL, pipelines);
    (void)RUNNER_CALL(&runner, DEVICE_FUNCTION(vkCreateShadersEXT), device, 1, &object, NULL,
                      &shader);
    (void)RUNNER_CALL(&runner, DEVICE_FUNCTION(vkGetPipelineKeyKHR), device, &lookup, &key);
    DEVICE_FUNCTION(vkGetShaderModuleCreateInfoIdentifierEXT)(device, &code, &identifier);
}

VkResult take_tour(void)
{
    recorder = (struct recorder){.is_driver = true};
    if (runner_open(&runner, &(struct runner_options){.layers = {RECORDER_LAYER}}))
        create_shaders_every_way();

    VkResult result = runner.result;
    runner_close(&runner);
    return result;
}
