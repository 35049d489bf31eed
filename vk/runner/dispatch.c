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

struct runner_pipeline runner_create_compute_pipeline(struct runner *runner,
                                                      const struct runner_dispatch *dispatch)
{
    struct runner_pipeline made = {.layout = runner_create_layout(runner, &dispatch->resources)};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = runner_create_stage(runner, &dispatch->shader),
        .layout = made.layout.pipeline,
        .basePipelineIndex = -1,
    };

    if (runner->result)
        return made;
    VkResult result = dispatch->create
                          ? dispatch->create(runner, &info, dispatch->data, &made.pipeline)
                          : vkCreateComputePipelines(runner->device, VK_NULL_HANDLE, 1, &info, NULL,
                                                     &made.pipeline);
    runner_check(runner, result, "vkCreateComputePipelines");
    runner_own(runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)made.pipeline);
    return made;
}

void runner_record_dispatch(struct runner *runner, const struct runner_dispatch *dispatch,
                            const struct runner_pipeline *pipeline)
{
    runner_record_resources(runner, VK_PIPELINE_BIND_POINT_COMPUTE, &dispatch->resources,
                            &pipeline->layout);
    if (runner->result)
        return;
    vkCmdBindPipeline(runner->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->pipeline);
    vkCmdDispatch(runner->commands, runner_at_least_one(dispatch->groups[0]),
                  runner_at_least_one(dispatch->groups[1]),
                  runner_at_least_one(dispatch->groups[2]));
}

bool runner_dispatch(struct runner *runner, const struct runner_dispatch *dispatch)
{
    runner_begin(runner);
    struct runner_pipeline pipeline = runner_create_compute_pipeline(runner, dispatch);
    runner_record_dispatch(runner, dispatch, &pipeline);
    return runner_finish(runner);
}
