/* Twins of each kind of object, on the real driver and under the validation layer, after the
 * program has destroyed all that they were made from. */
#include "tests/layer/attaching.h"
#include "tests/layer/reloading.h"
#include "vk/descriptor_mapping.h"

#include <stdlib.h>

/* negate.vert and negate.frag make -(-x + 1) of x. */
static const float pushed = 3;
enum { AS_GIVEN = 2, FRAGMENT_ADDS_10 = 8, VERTEX_ADDS_10 = -14 };

static float texel;
static struct runner_image target;

static struct runner_draw negating_draw(void)
{
    texel = 0;
    target = (struct runner_image){VK_FORMAT_R32_SFLOAT, 1, 1, .texels = &texel,
                                   .texel_size = sizeof texel};
    return (struct runner_draw){
        {{negate_vert.words, negate_vert.size, .stage = VK_SHADER_STAGE_VERTEX_BIT},
         {negate_frag.words, negate_frag.size, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}},
        {.push_constants = &pushed, .push_constant_size = sizeof pushed},
        {&target},
    };
}

/* --- Graphics pipelines --- */

typedef void editor(VkGraphicsPipelineCreateInfo *info);

static editor *edit;
static bool links;
static VkPipeline survivor;

static VkResult create_survivor(struct runner *on, VkGraphicsPipelineCreateInfo *info, void *data,
                                VkPipeline *pipeline)
{
    *pipeline = VK_NULL_HANDLE;
    if (edit)
        edit(info);
    return links ? runner_create_from_libraries(on, info, data, &survivor)
                 : vkCreateGraphicsPipelines(on->device, VK_NULL_HANDLE, 1, info, NULL, &survivor);
}

static void make_survivor(void)
{
    struct runner_draw draw = negating_draw();

    draw.create = create_survivor;
    runner_create_graphics_pipeline(&runner, &draw);
    assert_int_equal(runner.result, VK_SUCCESS);

    /* Vulkan, "Pipeline Libraries": a pipeline in use needs its libraries. */
    if (links)
        runner_keep(&runner);
    runner_release_unkept(&runner);
}

/* With a new layout and render pass, which are compatible with those that are gone. */
static float draw_with_survivor(void)
{
    struct runner_draw draw = negating_draw();
    struct runner_pipeline pipeline = runner_create_graphics_pipeline(&runner, &draw);

    pipeline.pipeline = survivor;
    runner_begin(&runner);
    vkCmdSetViewport(runner.commands, 0, 1, &(VkViewport){0, 0, 1, 1, 0, 1});
    runner_record_draw(&runner, &draw, &pipeline);
    assert_true(runner_finish(&runner));
    runner_release_unkept(&runner);
    return texel;
}

static void assert_follows_the_rules(float (*draw)(void))
{
    assert_true(draw() == AS_GIVEN);
    save_adding_rule("fragment", 10);
    assert_true(draw() == FRAGMENT_ADDS_10);
    save_adding_rule("vertex", 10);
    assert_true(draw() == VERTEX_ADDS_10);
    save_rules("");
    assert_true(draw() == AS_GIVEN);
    assert_string_equal(log_text(), "");
}

static void check_pipeline(editor *editing, bool from_libraries)
{
    edit = editing;
    links = from_libraries;
    make_survivor();
    assert_follows_the_rules(draw_with_survivor);
    vkDestroyPipeline(runner.device, survivor, NULL);
}

static void open_for_libraries(bool validates)
{
    static struct one_feature libraries = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, .value = VK_TRUE};
    static const struct runner_options options = {
        .device_extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                              VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
        .device_next = &libraries,
    };

    if (validates)
        open_on_driver(&options);
    else
        assert_true(runner_open(&runner, &options));
}

TEST(a_graphics_pipeline_outlives_its_modules_layout_and_render_pass)
{
    open_on_driver(NULL);
    check_pipeline(NULL, false);
}

TEST(a_linked_pipeline_follows_its_libraries)
{
    open_for_libraries(true);
    check_pipeline(NULL, true);
}

TEST(a_twin_needs_none_of_the_programs_libraries)
{
    open_for_libraries(true);
    edit = NULL;
    links = true;
    make_survivor();
    runner_release(&runner);
    save_adding_rule("fragment", 10);
    assert_true(draw_with_survivor() == FRAGMENT_ADDS_10);
    vkDestroyPipeline(runner.device, survivor, NULL);
}

TEST(a_broken_replacement_of_one_library_leaves_the_others_free)
{
    open_for_libraries(true);
    save_file(replacement_of(negate_frag, ".wgsl"),
              "@fragment fn main(@location(0) @interpolate(flat) x: f32) -> @location(0) f32 {"
              "return x * 2; }");
    edit = NULL;
    links = true;
    make_survivor();
    assert_true(draw_with_survivor() == -6);
    save_file(replacement_of(negate_frag, ".wgsl"), "@fragment fn");
    save_adding_rule("vertex", 10);
    assert_true(draw_with_survivor() == 26);
    vkDestroyPipeline(runner.device, survivor, NULL);
}

static void let_ignored_state_dangle(VkGraphicsPipelineCreateInfo *info)
{
    static const VkDynamicState viewport = VK_DYNAMIC_STATE_VIEWPORT;

    info->pTessellationState = dangling();
    info->pDepthStencilState = dangling();
    info->basePipelineHandle = (VkPipeline)(uintptr_t)dangling();
    ((VkPipelineViewportStateCreateInfo *)info->pViewportState)->pViewports = dangling();
    info->pDynamicState = READ_ONLY(VkPipelineDynamicStateCreateInfo,
                                    VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                    .dynamicStateCount = 1, .pDynamicStates = &viewport);
}

/* The validation layer reads some of it. */
TEST(state_that_the_driver_ignores_is_never_read)
{
    open_for_libraries(false);
    check_pipeline(let_ignored_state_dangle, false);
}

static VkSampleMask sample_mask;
static VkPipelineCreationFeedback feedback;

static void point_to_more(VkGraphicsPipelineCreateInfo *info)
{
    sample_mask = 1;
    ((VkPipelineMultisampleStateCreateInfo *)info->pMultisampleState)->pSampleMask = &sample_mask;
    info->flags |= VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
    info->pNext = READ_ONLY(VkPipelineCreationFeedbackCreateInfo,
                            VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
                            .pPipelineCreationFeedback = &feedback);
}

TEST(a_twin_neither_reads_nor_writes_the_programs_memory)
{
    open_on_driver(NULL);
    edit = point_to_more;
    links = false;
    make_survivor();
    sample_mask = 0;
    feedback.flags = 0;
    assert_follows_the_rules(draw_with_survivor);
    assert_int_equal(feedback.flags, 0);
    vkDestroyPipeline(runner.device, survivor, NULL);
}

/* --- Compute pipelines --- */

static VkPipeline compute_survivor;

static VkResult create_compute_survivor(struct runner *on, VkComputePipelineCreateInfo *info,
                                        void *data, VkPipeline *pipeline)
{
    (void)data;
    *pipeline = VK_NULL_HANDLE;
    return vkCreateComputePipelines(on->device, VK_NULL_HANDLE, 1, info, NULL, &compute_survivor);
}

TEST(a_compute_pipeline_outlives_its_set_layouts)
{
    open_on_driver(NULL);
    runner_create_compute_pipeline(
        &runner, &(struct runner_dispatch){{negate_comp.words, negate_comp.size},
                                           {&(struct runner_binding){.size = 4}, 1},
                                           .create = create_compute_survivor});
    runner_release(&runner);

    struct runner_pipeline pipeline = make_negating_pipeline(&runner);
    pipeline.pipeline = compute_survivor;
    save_adding_rule(NULL, 10);
    assert_true(run_negating_pipeline(&runner, &pipeline) == 11);
    vkDestroyPipeline(runner.device, compute_survivor, NULL);
}

static void check_specialized(struct runner_shader shader)
{
    float *factor = malloc(sizeof *factor);

    *factor = 5;
    shader.specialization = &(VkSpecializationInfo){
        1, &(VkSpecializationMapEntry){7, 0, sizeof *factor}, sizeof *factor, factor};
    struct runner_pipeline pipeline = runner_create_compute_pipeline(
        &runner, &(struct runner_dispatch){shader, {&(struct runner_binding){.size = 4}, 1}});
    runner_keep(&runner);
    *factor = 0;
    free(factor);

    assert_true(run_negating_pipeline(&runner, &pipeline) == 5);
    save_rules("{\"id\": \"a\", \"polyfills\": {\"instruction\": \"OpFMul\","
               "\"wgsl\": \"fn polyfill(a: T, b: T) -> T { return a + b; }\"}}");
    assert_true(run_negating_pipeline(&runner, &pipeline) == 6);
}

TEST(a_twin_has_its_originals_constants)
{
    open_on_driver(NULL);
    check_specialized((struct runner_shader){specialized_comp.words, specialized_comp.size});
}

TEST(a_twin_of_wgsl_has_its_originals_overrides)
{
    struct code source = padded(SCALING);

    open_on_driver(
        &(struct runner_options){.device_extensions = {VK_SHADERMEND_WGSL_EXTENSION_NAME}});
    check_specialized((struct runner_shader){source.words, source.size});
}

/* The buffer's address is pushed, so that no heap is needed. */
static float run_with_pushed_address(VkPipeline pipeline)
{
    runner_begin(&runner);
    struct runner_buffer buffer = runner_create_buffer(
        &runner, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        &(float){1}, sizeof(float));
    VkDeviceAddress address = vkGetBufferDeviceAddress(
        runner.device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                                    .buffer = buffer.buffer});

    vkCmdBindPipeline(runner.commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    DEVICE_FUNCTION(vkCmdPushDataEXT)
    (runner.commands, &(VkPushDataInfoEXT){VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT,
                                           .data = {&address, sizeof address}});
    vkCmdDispatch(runner.commands, 1, 1, 1);
    assert_true(runner_finish(&runner));
    return *(const float *)buffer.mapped;
}

TEST(a_twin_has_its_originals_descriptor_mappings)
{
    static struct {
        struct one_feature maintenance5, heap;
        VkBool32 capture_replay;
    } features = {
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR, &features.heap, VK_TRUE},
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT, NULL, VK_TRUE},
    };
    struct descriptor_mapping items[] = {
        {STRUCTURE_TYPE_DESCRIPTOR_MAPPING, .set = 1, .binding_count = 1,
         .resource_mask = INT32_MAX, .source = MAPPING_INDIRECT_INDEX},
        {STRUCTURE_TYPE_DESCRIPTOR_MAPPING, .binding_count = 1, .resource_mask = INT32_MAX,
         .source = MAPPING_PUSH_ADDRESS},
    };
    VkShaderModuleCreateInfo code = *module_info(negate_comp);
    VkComputePipelineCreateInfo info = compute_info(&code, 0);
    VkPipeline pipeline;

    code.pNext = &(struct descriptor_mappings){STRUCTURE_TYPE_DESCRIPTOR_MAPPINGS, NULL,
                                               COUNT_OF(items), items};
    info.pNext = &(VkPipelineCreateFlags2CreateInfoKHR){
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR,
        .flags = VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT};
    open_on_driver(&(struct runner_options){
        .device_extensions = {VK_KHR_MAINTENANCE_5_EXTENSION_NAME, "VK_EXT_descriptor_heap"},
        .device_next = &features});
    assert_int_equal(
        vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
        VK_SUCCESS);
    runner_own(&runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    memset(items, 0xFF, sizeof items);

    assert_true(run_with_pushed_address(pipeline) == -1);
    save_adding_rule(NULL, 10);
    assert_true(run_with_pushed_address(pipeline) == 11);
}

/* --- Shader objects --- */

static const VkShaderStageFlagBits graphics_stages[] = {
    VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT,
    VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    VK_SHADER_STAGE_GEOMETRY_BIT};
static VkShaderEXT objects[COUNT_OF(graphics_stages)];

static void open_for_shader_objects(void)
{
    static struct one_feature feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, .value = VK_TRUE};

    open_on_driver(&(struct runner_options){
        .device_extensions = {VK_EXT_SHADER_OBJECT_EXTENSION_NAME}, .device_next = &feature});
}

static void set_all_state(VkCommandBuffer commands)
{
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){0, 0, 1, 1, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &(VkRect2D){.extent = {1, 1}});
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(commands, VK_FALSE);
    vkCmdSetRasterizerDiscardEnable(commands, VK_FALSE);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    vkCmdSetDepthTestEnable(commands, VK_FALSE);
    vkCmdSetDepthWriteEnable(commands, VK_FALSE);
    vkCmdSetDepthBiasEnable(commands, VK_FALSE);
    vkCmdSetDepthBoundsTestEnable(commands, VK_FALSE);
    vkCmdSetStencilTestEnable(commands, VK_FALSE);
    DEVICE_FUNCTION(vkCmdSetVertexInputEXT)(commands, 0, NULL, 0, NULL);
    DEVICE_FUNCTION(vkCmdSetPolygonModeEXT)(commands, VK_POLYGON_MODE_FILL);
    DEVICE_FUNCTION(vkCmdSetRasterizationSamplesEXT)(commands, VK_SAMPLE_COUNT_1_BIT);
    DEVICE_FUNCTION(vkCmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    DEVICE_FUNCTION(vkCmdSetAlphaToCoverageEnableEXT)(commands, VK_FALSE);
    DEVICE_FUNCTION(vkCmdSetAlphaToOneEnableEXT)(commands, VK_FALSE);
    DEVICE_FUNCTION(vkCmdSetDepthClampEnableEXT)(commands, VK_FALSE);
    DEVICE_FUNCTION(vkCmdSetLogicOpEnableEXT)(commands, VK_FALSE);
    DEVICE_FUNCTION(vkCmdSetColorBlendEnableEXT)(commands, 0, 1, &(VkBool32){VK_FALSE});
    DEVICE_FUNCTION(vkCmdSetColorWriteMaskEXT)(commands, 0, 1, &(VkColorComponentFlags){0xF});
}

/* `between` runs after the vertex shader is bound, and before the others are. */
static float draw_with_objects_around(void (*between)(void))
{
    struct runner_draw draw = negating_draw();

    runner_begin(&runner);
    runner_use_image(&runner, &target, true);
    runner_bind(&runner, VK_PIPELINE_BIND_POINT_GRAPHICS, &draw.resources);
    VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = target.view,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL};

    vkCmdBeginRendering(runner.commands,
                        &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                           .renderArea.extent = {1, 1}, .layerCount = 1,
                                           .colorAttachmentCount = 1, .pColorAttachments = &color});
    set_all_state(runner.commands);
    DEVICE_FUNCTION(vkCmdBindShadersEXT)(runner.commands, 1, graphics_stages, objects);
    if (between)
        between();
    DEVICE_FUNCTION(vkCmdBindShadersEXT)
    (runner.commands, COUNT_OF(objects) - 1, graphics_stages + 1, objects + 1);
    vkCmdDraw(runner.commands, 3, 1, 0, 0);
    vkCmdEndRendering(runner.commands);
    assert_true(runner_finish(&runner));
    runner_release(&runner);
    return texel;
}

static float draw_with_objects(void)
{
    return draw_with_objects_around(NULL);
}

static void change_the_plan(void)
{
    save_adding_rule("fragment", 10);
    vkQueueSubmit(runner.queue, 0, NULL, VK_NULL_HANDLE);
}

static void check_objects(VkFlags flags, float bound_across_a_change)
{
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, sizeof pushed};
    VkShaderCreateInfoEXT infos[] = {shader_object_info(VK_SHADER_STAGE_VERTEX_BIT, negate_vert),
                                     shader_object_info(VK_SHADER_STAGE_FRAGMENT_BIT, negate_frag)};

    open_for_shader_objects();
    infos[0].nextStage = VK_SHADER_STAGE_FRAGMENT_BIT;
    for (size_t i = 0; i < COUNT_OF(infos); i++) {
        infos[i].flags = flags;
        infos[i].pushConstantRangeCount = 1;
        infos[i].pPushConstantRanges = &range;
    }
    assert_int_equal(DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 2, infos, NULL, objects),
                     VK_SUCCESS);
    range.size = 0;

    assert_true(draw_with_objects_around(change_the_plan) == bound_across_a_change);
    save_rules("");
    assert_follows_the_rules(draw_with_objects);
    for (size_t i = 0; i < COUNT_OF(infos); i++)
        DEVICE_FUNCTION(vkDestroyShaderEXT)(runner.device, objects[i], NULL);
}

TEST(shader_objects_follow_the_rules_one_by_one)
{
    check_objects(0, FRAGMENT_ADDS_10);
}

TEST(linked_shader_objects_follow_the_rules_together)
{
    check_objects(VK_SHADER_CREATE_LINK_STAGE_BIT_EXT, AS_GIVEN);
}

TEST(a_shader_object_outlives_its_set_layouts)
{
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    VkShaderCreateInfoEXT info = shader_object_info(stage, negate_comp);
    float value = 1;
    struct runner_resources resources = {
        &(struct runner_binding){.bytes = &value, .size = sizeof value}, 1};
    VkShaderEXT shader;

    open_for_shader_objects();
    runner_begin(&runner);
    struct runner_layout layout = runner_bind(&runner, VK_PIPELINE_BIND_POINT_COMPUTE, &resources);
    info.setLayoutCount = layout.set_count;
    info.pSetLayouts = layout.sets;
    assert_int_equal(DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &info, NULL, &shader),
                     VK_SUCCESS);
    runner_release(&runner);

    save_adding_replacement(10);
    runner_begin(&runner);
    runner_bind(&runner, VK_PIPELINE_BIND_POINT_COMPUTE, &resources);
    DEVICE_FUNCTION(vkCmdBindShadersEXT)(runner.commands, 1, &stage, &shader);
    vkCmdDispatch(runner.commands, 1, 1, 1);
    assert_true(runner_finish(&runner));
    assert_true(value == 11);
    DEVICE_FUNCTION(vkDestroyShaderEXT)(runner.device, shader, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_graphics_pipeline_outlives_its_modules_layout_and_render_pass),
        LIVE_TEST(a_linked_pipeline_follows_its_libraries),
        LIVE_TEST(a_twin_needs_none_of_the_programs_libraries),
        LIVE_TEST(a_broken_replacement_of_one_library_leaves_the_others_free),
        LIVE_TEST(state_that_the_driver_ignores_is_never_read),
        LIVE_TEST(a_twin_neither_reads_nor_writes_the_programs_memory),
        LIVE_TEST(a_compute_pipeline_outlives_its_set_layouts),
        LIVE_TEST(a_twin_has_its_originals_constants),
        LIVE_TEST(a_twin_of_wgsl_has_its_originals_overrides),
        LIVE_TEST(a_twin_has_its_originals_descriptor_mappings),
        LIVE_TEST(shader_objects_follow_the_rules_one_by_one),
        LIVE_TEST(linked_shader_objects_follow_the_rules_together),
        LIVE_TEST(a_shader_object_outlives_its_set_layouts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
