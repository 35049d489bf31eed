/* Shader stages and the compute dispatch. */
#include "vk/runner/internal.h"

VkPipelineShaderStageCreateInfo runner_create_stage(struct runner *runner,
                                                    const struct runner_shader *shader)
{
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .pNext = shader->module_next,
        .codeSize = shader->size,
        .pCode = shader->code,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = shader->stage_next,
        .flags = shader->stage_flags,
        .stage = shader->stage ? shader->stage : VK_SHADER_STAGE_COMPUTE_BIT,
        .module = shader->module,
        .pName = shader->entry ? shader->entry : "main",
        .pSpecializationInfo = shader->specialization,
    };

    if (shader->code)
        RUNNER_CREATE(runner, vkCreateShaderModule, SHADER_MODULE, &module, &stage.module);
    return stage;
}

bool runner_dispatch(struct runner *runner, const struct runner_dispatch *dispatch)
{
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .basePipelineIndex = -1};
    VkPipeline pipeline = VK_NULL_HANDLE;

    runner_begin(runner);
    info.stage = runner_create_stage(runner, &dispatch->shader);
    info.layout =
        runner_bind(runner, VK_PIPELINE_BIND_POINT_COMPUTE, &dispatch->resources).pipeline;
    if (runner->result)
        return false;

    VkResult result = dispatch->create ? dispatch->create(runner, &info, dispatch->data, &pipeline)
                                       : vkCreateComputePipelines(runner->device, VK_NULL_HANDLE, 1,
                                                                  &info, NULL, &pipeline);
    runner_own(runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    if (!runner_check(runner, result, "vkCreateComputePipelines"))
        return false;

    vkCmdBindPipeline(runner->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(runner->commands, runner_at_least_one(dispatch->groups[0]),
                  runner_at_least_one(dispatch->groups[1]),
                  runner_at_least_one(dispatch->groups[2]));
    return runner_finish(runner);
}
