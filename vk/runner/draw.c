/* The draw. It uses a render pass, so it also works in a Vulkan 1.0 instance. */
#include "vk/runner/internal.h"

/* The attachments, colours first, and what they share. */
struct target {
    struct runner_image *images[RUNNER_COLOR_LIMIT + 1];
    uint32_t color_count, count;
    VkRect2D area;
    VkSampleCountFlagBits samples;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
};

static void create_render_pass(struct runner *runner, struct target *target)
{
    VkAttachmentDescription attachments[COUNT_OF(target->images)];
    VkAttachmentReference references[COUNT_OF(target->images)];

    for (uint32_t i = 0; i < target->count; i++) {
        attachments[i] = (VkAttachmentDescription){
            .format = target->images[i]->format,
            .samples = target->samples,
            .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
            .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
        };
        references[i] = (VkAttachmentReference){i, VK_IMAGE_LAYOUT_GENERAL};
    }
    VkSubpassDescription subpass = {
        .colorAttachmentCount = target->color_count,
        .pColorAttachments = references,
        .pDepthStencilAttachment =
            target->count > target->color_count ? &references[target->color_count] : NULL,
    };
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = target->count,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    RUNNER_CREATE(runner, vkCreateRenderPass, RENDER_PASS, &info, &target->render_pass);
}

static struct target create_target(struct runner *runner, const struct runner_draw *draw)
{
    struct target target = {.area.extent = {1, 1}, .samples = VK_SAMPLE_COUNT_1_BIT};
    VkImageView views[COUNT_OF(target.images)];

    for (; target.count < RUNNER_COLOR_LIMIT && draw->colors[target.count]; target.count++)
        target.images[target.count] = draw->colors[target.count];
    target.color_count = target.count;
    if (draw->depth)
        target.images[target.count++] = draw->depth;

    for (uint32_t i = 0; i < target.count; i++) {
        struct runner_image *image = target.images[i];
        runner_use_image(runner, image, true);
        views[i] = image->view;
        target.area.extent = (VkExtent2D){image->width, image->height};
        target.samples = runner_at_least_one(image->samples);
    }
    create_render_pass(runner, &target);

    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = target.render_pass,
        .attachmentCount = target.count,
        .pAttachments = views,
        .width = target.area.extent.width,
        .height = target.area.extent.height,
        .layers = 1,
    };
    RUNNER_CREATE(runner, vkCreateFramebuffer, FRAMEBUFFER, &info, &target.framebuffer);
    return target;
}

struct fixed_state {
    VkPipelineVertexInputStateCreateInfo vertex_input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineTessellationStateCreateInfo tessellation;
    VkViewport viewport;
    VkPipelineViewportStateCreateInfo viewports;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineColorBlendAttachmentState colors[RUNNER_COLOR_LIMIT];
    VkPipelineColorBlendStateCreateInfo blend;
};

#define STATE(name) .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO

static void describe_state(struct fixed_state *state, const struct target *target, bool tessellates)
{
    *state = (struct fixed_state){
        .vertex_input = {STATE(VERTEX_INPUT)},
        .assembly = {STATE(INPUT_ASSEMBLY), .topology = tessellates
                                                            ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                                            : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .tessellation = {STATE(TESSELLATION), .patchControlPoints = 3},
        .viewport = {0, 0, target->area.extent.width, target->area.extent.height, 0, 1},
        .viewports = {STATE(VIEWPORT), .viewportCount = 1, .pViewports = &state->viewport,
                      .scissorCount = 1, .pScissors = &target->area},
        .rasterization = {STATE(RASTERIZATION), .lineWidth = 1},
        .multisample = {STATE(MULTISAMPLE), .rasterizationSamples = target->samples},
        .depth = {STATE(DEPTH_STENCIL), .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE,
                  .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL},
        .blend = {STATE(COLOR_BLEND), .attachmentCount = target->color_count,
                  .pAttachments = state->colors},
    };
    for (uint32_t i = 0; i < target->color_count; i++)
        state->colors[i].colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
}

static VkPipeline create_pipeline(struct runner *runner, const struct runner_draw *draw,
                                  const struct target *target, VkPipelineLayout layout)
{
    VkPipelineShaderStageCreateInfo stages[RUNNER_STAGE_LIMIT];
    VkShaderStageFlags present = 0;
    uint32_t count = 0;
    struct fixed_state state;
    VkPipeline pipeline = VK_NULL_HANDLE;

    for (; count < RUNNER_STAGE_LIMIT && draw->shaders[count].stage; count++) {
        stages[count] = runner_create_stage(runner, &draw->shaders[count]);
        present |= stages[count].stage;
    }
    if (runner->result)
        return VK_NULL_HANDLE;
    describe_state(&state, target, present & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);

    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = count,
        .pStages = stages,
        .pVertexInputState = draw->vertex_input ? draw->vertex_input : &state.vertex_input,
        .pInputAssemblyState = &state.assembly,
        .pTessellationState = &state.tessellation,
        .pViewportState = &state.viewports,
        .pRasterizationState = &state.rasterization,
        .pMultisampleState = &state.multisample,
        .pDepthStencilState = &state.depth,
        .pColorBlendState = &state.blend,
        .layout = layout,
        .renderPass = target->render_pass,
        .basePipelineIndex = -1,
    };
    VkResult result = draw->create ? draw->create(runner, &info, draw->data, &pipeline)
                                   : vkCreateGraphicsPipelines(runner->device, VK_NULL_HANDLE, 1,
                                                               &info, NULL, &pipeline);
    runner_check(runner, result, "vkCreateGraphicsPipelines");
    runner_own(runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    return pipeline;
}

bool runner_draw(struct runner *runner, const struct runner_draw *draw)
{
    struct runner_buffer vertices = {0};

    runner_begin(runner);
    struct target target = create_target(runner, draw);
    struct runner_layout layout =
        runner_bind(runner, VK_PIPELINE_BIND_POINT_GRAPHICS, &draw->resources);
    VkPipeline pipeline = create_pipeline(runner, draw, &target, layout.pipeline);
    if (draw->vertices)
        vertices = runner_create_buffer(runner, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, draw->vertices,
                                        draw->vertices_size);
    if (runner->result)
        return false;

    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = target.render_pass,
        .framebuffer = target.framebuffer,
        .renderArea = target.area,
    };
    vkCmdBeginRenderPass(runner->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(runner->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (vertices.buffer)
        vkCmdBindVertexBuffers(runner->commands, 0, 1, &vertices.buffer, &(VkDeviceSize){0});
    vkCmdDraw(runner->commands, draw->vertex_count ? draw->vertex_count : 3,
              runner_at_least_one(draw->instance_count), draw->first_vertex, draw->first_instance);
    vkCmdEndRenderPass(runner->commands);
    return runner_finish(runner);
}
