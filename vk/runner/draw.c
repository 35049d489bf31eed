/* The draw. It uses a render pass, so it also works in a Vulkan 1.0 instance. */
#include "vk/runner/internal.h"

enum { ATTACHMENT_LIMIT = RUNNER_COLOR_LIMIT + 1 + RUNNER_INPUT_LIMIT };

/* The attachments, each image once, and how the subpass uses them. */
struct target {
    struct runner_image *images[ATTACHMENT_LIMIT];
    VkAttachmentReference colors[RUNNER_COLOR_LIMIT], depth, inputs[RUNNER_INPUT_LIMIT];
    uint32_t count, written_count; /* the colours and the depth come first */
    uint32_t color_count, input_count;
    VkRect2D area;
    VkSampleCountFlagBits samples;
};

static VkAttachmentReference attach(struct target *target, struct runner_image *image)
{
    uint32_t index = 0;

    if (!image)
        return (VkAttachmentReference){VK_ATTACHMENT_UNUSED};
    while (index < target->count && target->images[index] != image)
        index++;
    if (index == target->count)
        target->images[target->count++] = image;
    return (VkAttachmentReference){index, VK_IMAGE_LAYOUT_GENERAL};
}

/* Returns the length of the list, up to its last image. */
static uint32_t attach_list(struct target *target, struct runner_image *const *images,
                            uint32_t limit, VkAttachmentReference *references)
{
    uint32_t length = 0;

    for (uint32_t i = 0; i < limit; i++) {
        references[i] = attach(target, images[i]);
        length = images[i] ? i + 1 : length;
    }
    return length;
}

static struct target describe_target(const struct runner_draw *draw)
{
    struct target target = {.area.extent = {1, 1}, .samples = VK_SAMPLE_COUNT_1_BIT};

    target.color_count = attach_list(&target, draw->colors, RUNNER_COLOR_LIMIT, target.colors);
    target.depth = attach(&target, draw->depth);
    target.written_count = target.count;
    target.input_count = attach_list(&target, draw->inputs, RUNNER_INPUT_LIMIT, target.inputs);
    if (target.written_count) {
        const struct runner_image *image = target.images[target.written_count - 1];
        target.area.extent = (VkExtent2D){image->width, image->height};
        target.samples = runner_at_least_one(image->samples);
    }
    if (draw->extent.width)
        target.area.extent = draw->extent;
    return target;
}

static VkRenderPass create_render_pass(struct runner *runner, const struct target *target)
{
    VkAttachmentDescription attachments[ATTACHMENT_LIMIT];
    VkRenderPass render_pass = VK_NULL_HANDLE;

    for (uint32_t i = 0; i < target->count; i++) {
        attachments[i] = (VkAttachmentDescription){
            .format = target->images[i]->format,
            .samples = runner_at_least_one(target->images[i]->samples),
            .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
            .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
        };
    }
    VkSubpassDescription subpass = {
        .inputAttachmentCount = target->input_count,
        .pInputAttachments = target->inputs,
        .colorAttachmentCount = target->color_count,
        .pColorAttachments = target->colors,
        .pDepthStencilAttachment =
            target->depth.attachment == VK_ATTACHMENT_UNUSED ? NULL : &target->depth,
    };
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = target->count,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    RUNNER_CREATE(runner, vkCreateRenderPass, RENDER_PASS, &info, &render_pass);
    return render_pass;
}

static VkFramebuffer create_framebuffer(struct runner *runner, const struct target *target,
                                        VkRenderPass render_pass)
{
    VkImageView views[ATTACHMENT_LIMIT];
    VkFramebuffer framebuffer = VK_NULL_HANDLE;

    for (uint32_t i = 0; i < target->count; i++) {
        runner_use_image(runner, target->images[i], i < target->written_count);
        views[i] = target->images[i]->view;
    }
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = render_pass,
        .attachmentCount = target->count,
        .pAttachments = views,
        .width = target->area.extent.width,
        .height = target->area.extent.height,
        .layers = 1,
    };
    RUNNER_CREATE(runner, vkCreateFramebuffer, FRAMEBUFFER, &info, &framebuffer);
    return framebuffer;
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

struct runner_pipeline runner_create_graphics_pipeline(struct runner *runner,
                                                       const struct runner_draw *draw)
{
    struct target target = describe_target(draw);
    struct runner_pipeline made = {.layout = runner_create_layout(runner, &draw->resources)};
    VkPipelineShaderStageCreateInfo stages[RUNNER_STAGE_LIMIT];
    VkShaderStageFlags present = 0;
    uint32_t count = 0;
    struct fixed_state state;

    made.render_pass = create_render_pass(runner, &target);
    for (; count < RUNNER_STAGE_LIMIT && draw->shaders[count].stage; count++) {
        stages[count] = runner_create_stage(runner, &draw->shaders[count]);
        present |= stages[count].stage;
    }
    if (runner->result)
        return made;
    describe_state(&state, &target, present & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);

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
        .layout = made.layout.pipeline,
        .renderPass = made.render_pass,
        .basePipelineIndex = -1,
    };
    VkResult result = draw->create ? draw->create(runner, &info, draw->data, &made.pipeline)
                                   : vkCreateGraphicsPipelines(runner->device, VK_NULL_HANDLE, 1,
                                                               &info, NULL, &made.pipeline);
    runner_check(runner, result, "vkCreateGraphicsPipelines");
    runner_own(runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)made.pipeline);
    return made;
}

void runner_record_draw(struct runner *runner, const struct runner_draw *draw,
                        const struct runner_pipeline *pipeline)
{
    struct target target = describe_target(draw);
    VkFramebuffer framebuffer = create_framebuffer(runner, &target, pipeline->render_pass);
    struct runner_buffer vertices = {0};

    runner_record_resources(runner, VK_PIPELINE_BIND_POINT_GRAPHICS, &draw->resources,
                            &pipeline->layout);
    if (draw->vertices)
        vertices = runner_create_buffer(runner, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, draw->vertices,
                                        draw->vertices_size);
    if (runner->result)
        return;

    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = pipeline->render_pass,
        .framebuffer = framebuffer,
        .renderArea = target.area,
    };
    vkCmdBeginRenderPass(runner->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(runner->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->pipeline);
    if (vertices.buffer)
        vkCmdBindVertexBuffers(runner->commands, 0, 1, &vertices.buffer, &(VkDeviceSize){0});
    vkCmdDraw(runner->commands, draw->vertex_count ? draw->vertex_count : 3,
              runner_at_least_one(draw->instance_count), draw->first_vertex, draw->first_instance);
    vkCmdEndRenderPass(runner->commands);
}

bool runner_draw(struct runner *runner, const struct runner_draw *draw)
{
    runner_begin(runner);
    struct runner_pipeline pipeline = runner_create_graphics_pipeline(runner, draw);
    runner_record_draw(runner, draw, &pipeline);
    return runner_finish(runner);
}
