/* Copying create-infos, without reading what the driver ignores, which may dangle. Vulkan,
 * "Graphics Pipelines" and the valid usage of VkGraphicsPipelineCreateInfo. */
#include "layer/live/state.h"

#include "vk/chain.h"
#include "vk/deep_copy.h"

/* A twin has no base, and nothing to fall back on but compiling. */
#define FLAGS_OF_THE_CALL                                                                          \
    (VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT |          \
     VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)

enum { LIBRARY_DEPTH_LIMIT = 8 };

struct copier {
    struct job *job;
    struct live *live;
    struct original *original;

    /* Of a graphics pipeline. */
    const VkGraphicsPipelineCreateInfo *info;
    VkGraphicsPipelineLibraryFlagsEXT subsets; /* whose state the driver reads */
    VkShaderStageFlags stages;
};

static bool is_dynamic(const struct copier *c, VkDynamicState state)
{
    const VkPipelineDynamicStateCreateInfo *dynamic = c->info->pDynamicState;

    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++) {
        if (dynamic->pDynamicStates[i] == state)
            return true;
    }
    return false;
}

/* --- Structures in chains --- */

static enum copy_choice choose_viewports(const struct copier *c,
                                         VkPipelineViewportStateCreateInfo *state)
{
    if (is_dynamic(c, VK_DYNAMIC_STATE_VIEWPORT) ||
        is_dynamic(c, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT))
        state->pViewports = NULL;
    if (is_dynamic(c, VK_DYNAMIC_STATE_SCISSOR) ||
        is_dynamic(c, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
        state->pScissors = NULL;
    return COPY_FOLLOW_ALL;
}

static enum copy_choice choose_multisampling(const struct copier *c,
                                             VkPipelineMultisampleStateCreateInfo *state)
{
    size_t words = state->rasterizationSamples == VK_SAMPLE_COUNT_64_BIT ? 2 : 1;

    state->pSampleMask =
        is_dynamic(c, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT)
            ? NULL
            : deep_copy_array(c->job, state->pSampleMask, words, sizeof(VkSampleMask));
    return COPY_DONE;
}

static enum copy_choice choose_blending(const struct copier *c,
                                        VkPipelineColorBlendStateCreateInfo *state)
{
    bool is_ignored = is_dynamic(c, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) &&
                      is_dynamic(c, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) &&
                      is_dynamic(c, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT) &&
                      (is_dynamic(c, VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT) ||
                       !c->live->has_advanced_blending);

    if (!is_ignored)
        return COPY_FOLLOW_ALL;

    /* VUID-VkPipelineColorBlendStateCreateInfo-pAttachments-07353 asks for an array all the same.
     */
    if (state->pAttachments)
        state->pAttachments =
            JOB_NEW_ARRAY(c->job, VkPipelineColorBlendAttachmentState, state->attachmentCount);
    return COPY_DONE;
}

static enum copy_choice choose_rendering(const struct copier *c,
                                         VkPipelineRenderingCreateInfo *info)
{
    if (!(c->subsets &
          (SUBSET_PRE_RASTERIZATION | SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT)) ||
        c->info->renderPass)
        return COPY_OMIT;
    if (!(c->subsets & SUBSET_FRAGMENT_OUTPUT))
        info->colorAttachmentCount = 0;
    return COPY_FOLLOW_ALL;
}

static enum copy_choice
choose_discard_rectangles(const struct copier *c,
                          VkPipelineDiscardRectangleStateCreateInfoEXT *state)
{
    if (is_dynamic(c, VK_DYNAMIC_STATE_DISCARD_RECTANGLE_EXT))
        state->pDiscardRectangles = NULL;
    return c->subsets & SUBSET_PRE_RASTERIZATION ? COPY_FOLLOW_ALL : COPY_OMIT;
}

static enum copy_choice choose(void *context, void *structure)
{
    const struct copier *c = context;

    switch ((uint32_t)((const VkBaseInStructure *)structure)->sType) {
    /* A twin has code and libraries of its own, and nobody to report to. */
    case VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT:
    case VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR:
    case VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO:
    case VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT:
    case VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO:
    case VK_STRUCTURE_TYPE_SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT:
    case VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND:
        return COPY_OMIT;
    case VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR:
        ((VkPipelineCreateFlags2CreateInfoKHR *)structure)->flags &= ~(VkFlags64)FLAGS_OF_THE_CALL;
        return COPY_DONE;
    default:
        break;
    }
    if (!c->info)
        return COPY_FOLLOW;

    switch ((uint32_t)((const VkBaseInStructure *)structure)->sType) {
    case VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO:
        return choose_viewports(c, structure);
    case VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO:
        return choose_multisampling(c, structure);
    case VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO:
        return choose_blending(c, structure);
    case VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO:
        return choose_rendering(c, structure);
    case VK_STRUCTURE_TYPE_PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT:
        return choose_discard_rectangles(c, structure);
    case VK_STRUCTURE_TYPE_ATTACHMENT_SAMPLE_COUNT_INFO_AMD:
    case VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO_KHR:
        return c->subsets & SUBSET_FRAGMENT_OUTPUT && !c->info->renderPass ? COPY_FOLLOW_ALL
                                                                           : COPY_OMIT;
    default:
        return COPY_FOLLOW;
    }
}

static void *copy_chain(struct copier *c, const void *chain)
{
    return deep_copy_chain(&(struct deep_copy){c->job, choose, c}, chain);
}

/* --- Handles --- */

/* NULL for a null handle, and for one that the driver ignores and that is no object. */
static const struct retained *retain(struct copier *c, enum retained_type type, uint64_t handle,
                                     bool is_read)
{
    struct retained *retained = handle_table_find(&c->live->retained[type], handle);

    if (!retained && handle && is_read)
        job_fail_memory(c->job);
    if (retained) {
        VECTOR_PUSH(c->job, &c->original->retained, retained);
        retained->references++;
    }
    return retained;
}

static void retain_libraries(struct copier *c, const void *chain)
{
    const VkPipelineLibraryCreateInfoKHR *linked =
        chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    struct original *original = c->original;

    for (uint32_t i = 0; linked && i < linked->libraryCount; i++) {
        const struct member *member =
            handle_table_find(&c->live->pipelines, (uint64_t)linked->pLibraries[i]);

        if (!member)
            job_fail(c->job, FAILURE_UNSUPPORTED, "one of its libraries cannot");
        struct original *library = member->original;
        if (i == LIVE_LIBRARY_LIMIT || library->depth == LIBRARY_DEPTH_LIMIT)
            job_fail(c->job, FAILURE_LIMIT, "it has too many libraries");

        library->references++;
        original->libraries[original->library_count++] = library;
        original->depth = MAX(original->depth, library->depth + 1);
        original->discards |= library->discards;
    }
}

/* --- Pipelines --- */

static const char *copy_name(struct job *job, const char *name)
{
    return job_copy(job, name, strlen(name) + 1, 1);
}

static void copy_stage(struct copier *c, VkPipelineShaderStageCreateInfo *stage)
{
    stage->pNext = copy_chain(c, stage->pNext);
    stage->module = VK_NULL_HANDLE;
    stage->pName = copy_name(c->job, stage->pName);
    stage->pSpecializationInfo = deep_copy_specialization(c->job, stage->pSpecializationInfo);
    c->stages |= stage->stage;
}

static void copy_compute(struct copier *c, VkComputePipelineCreateInfo *info)
{
    copy_stage(c, &info->stage);
    retain(c, RETAINED_PIPELINE_LAYOUT, (uint64_t)info->layout, true);
    info->basePipelineHandle = VK_NULL_HANDLE;
    info->basePipelineIndex = -1;
}

/* As enum subpass_use. A library without the output's state does not know, and may have both. */
static unsigned attachments_of(const struct copier *c, const struct retained *render_pass)
{
    const VkPipelineRenderingCreateInfo *formats =
        chain_find(c->info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);

    if (render_pass)
        return c->info->subpass < render_pass->part_count
                   ? render_pass->parts[c->info->subpass].subpass_uses
                   : 0;
    if (!(c->subsets & SUBSET_FRAGMENT_OUTPUT))
        return SUBPASS_USES_COLOR | SUBPASS_USES_DEPTH;
    if (!formats)
        return 0;
    bool has_depth = formats->depthAttachmentFormat || formats->stencilAttachmentFormat;
    return (formats->colorAttachmentCount ? SUBPASS_USES_COLOR : 0) |
           (has_depth ? SUBPASS_USES_DEPTH : 0);
}

static const void *copy_state(struct copier *c, const void *state, VkFlags subsets, bool is_used)
{
    return c->subsets & subsets && is_used ? copy_chain(c, state) : NULL;
}

static void copy_states(struct copier *c, VkGraphicsPipelineCreateInfo *info, unsigned attachments)
{
    bool has_vertices = !(c->stages & VK_SHADER_STAGE_MESH_BIT_EXT);
    bool tessellates = c->stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;

    info->pVertexInputState =
        copy_state(c, info->pVertexInputState, SUBSET_VERTEX_INPUT,
                   has_vertices && !is_dynamic(c, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT));
    info->pInputAssemblyState =
        copy_state(c, info->pInputAssemblyState, SUBSET_VERTEX_INPUT, has_vertices);
    info->pTessellationState =
        copy_state(c, info->pTessellationState, SUBSET_PRE_RASTERIZATION, tessellates);
    info->pViewportState =
        copy_state(c, info->pViewportState, SUBSET_PRE_RASTERIZATION, !c->original->discards);
    info->pRasterizationState =
        copy_state(c, info->pRasterizationState, SUBSET_PRE_RASTERIZATION, true);
    info->pMultisampleState = copy_state(c, info->pMultisampleState,
                                         SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT, true);
    info->pDepthStencilState = copy_state(c, info->pDepthStencilState, SUBSET_FRAGMENT_SHADER,
                                          attachments & SUBPASS_USES_DEPTH);
    info->pColorBlendState = copy_state(c, info->pColorBlendState, SUBSET_FRAGMENT_OUTPUT,
                                        attachments & SUBPASS_USES_COLOR);
    info->pDynamicState = copy_chain(c, info->pDynamicState);
}

static void copy_graphics(struct copier *c, VkGraphicsPipelineCreateInfo *info)
{
    static const VkPipelineMultisampleStateCreateInfo one_sample = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineRasterizationStateCreateInfo *rasterization = info->pRasterizationState;
    struct original *original = c->original;

    c->subsets = pipeline_info_subsets(&original->pipeline);
    info->stageCount = pipeline_info_stage_count(&original->pipeline);
    VkPipelineShaderStageCreateInfo *stages =
        deep_copy_array(c->job, info->pStages, info->stageCount, sizeof *stages);
    for (uint32_t i = 0; i < info->stageCount; i++)
        copy_stage(c, &stages[i]);
    info->pStages = stages;

    retain_libraries(c, info->pNext);
    if (!retain(c, RETAINED_PIPELINE_LAYOUT, (uint64_t)info->layout,
                info->stageCount || original->library_count))
        info->layout = VK_NULL_HANDLE;
    const struct retained *render_pass = retain(c, RETAINED_RENDER_PASS, (uint64_t)info->renderPass,
                                                c->subsets & ~SUBSET_VERTEX_INPUT);
    if (!render_pass)
        info->renderPass = VK_NULL_HANDLE;

    original->discards |= c->subsets & SUBSET_PRE_RASTERIZATION && rasterization &&
                          rasterization->rasterizerDiscardEnable &&
                          !is_dynamic(c, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    if (original->discards)
        c->subsets &= ~(VkFlags)(SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT);
    copy_states(c, info, attachments_of(c, render_pass));

    /* The driver ignores it in these two cases, but validation layer 1.3.239 looks for it. */
    for (uint32_t i = 0; i < original->library_count && !info->pMultisampleState; i++)
        info->pMultisampleState = original->libraries[i]->pipeline.graphics.pMultisampleState;
    if (original->discards && !info->pMultisampleState)
        info->pMultisampleState = &one_sample;
    info->basePipelineHandle = VK_NULL_HANDLE;
    info->basePipelineIndex = -1;
}

static _Noreturn void fail_indirect(struct job *job)
{
    job_fail(job, FAILURE_UNSUPPORTED, "generated commands may bind it");
}

void copy_pipeline_info(struct job *job, struct live *live, struct original *original,
                        const void *info)
{
    union pipeline_info *pipeline = &original->pipeline;
    struct copier c = {job, live, original};

    pipeline_info_read(pipeline, info);
    if (pipeline_info_flags(pipeline) & (VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV |
                                         VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT))
        fail_indirect(job);

    switch (pipeline->common.sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        copy_compute(&c, &pipeline->compute);
        break;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        c.info = info;
        copy_graphics(&c, &pipeline->graphics);
        break;
    default:
        job_fail(job, FAILURE_UNSUPPORTED, "the program holds its shader binding table");
    }
    pipeline->common.flags &= ~(VkFlags)FLAGS_OF_THE_CALL;
    pipeline->common.pNext = copy_chain(&c, pipeline->common.pNext);
}

/* --- Shader objects --- */

void copy_shader_info(struct job *job, struct live *live, struct original *original,
                      VkShaderCreateInfoEXT *info)
{
    struct copier c = {job, live, original};

    if (info->flags & VK_SHADER_CREATE_INDIRECT_BINDABLE_BIT_EXT)
        fail_indirect(job);
    info->pNext = copy_chain(&c, info->pNext);
    info->pCode = NULL;
    info->pName = copy_name(job, info->pName);
    info->pSetLayouts = deep_copy_array(job, info->pSetLayouts, info->setLayoutCount,
                                        sizeof(VkDescriptorSetLayout));
    info->pPushConstantRanges =
        deep_copy_array(job, info->pPushConstantRanges, info->pushConstantRangeCount,
                        sizeof *info->pPushConstantRanges);
    info->pSpecializationInfo = deep_copy_specialization(job, info->pSpecializationInfo);
    for (uint32_t i = 0; i < info->setLayoutCount; i++)
        retain(&c, RETAINED_SET_LAYOUT, (uint64_t)info->pSetLayouts[i], true);
}
