/* Each creation call, on the real driver: what goes down is mended, is valid, and computes the
 * same. */
#include "tests/layer/fixture.h"

#include <stdlib.h>

static struct one_feature libraries = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, .value = VK_TRUE};

/* This extension also lets any stage carry its code in its chain. */
#define LIBRARY_EXTENSIONS                                                                         \
    VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME

static const struct runner_options with_libraries = {.device_extensions = {LIBRARY_EXTENSIONS},
                                                     .device_next = &libraries};

static float value;
static const struct runner_resources one_buffer = {
    &(struct runner_binding){.bytes = &value, .size = sizeof value}, 1};

static void assert_negates(struct runner_dispatch dispatch)
{
    value = 2;
    dispatch.resources = one_buffer;
    assert_true(runner_dispatch(&runner, &dispatch));
    assert_true(value == -2);
}

TEST(module)
{
    open_on_driver(NULL);
    assert_negates((struct runner_dispatch){{negate_comp.words, negate_comp.size}});
    assert_mended(1);
    assert_int_equal(log_line_count(), 0);
}

static VkResult create_chained_compute(struct runner *r, VkComputePipelineCreateInfo *info,
                                       void *chain, VkPipeline *pipeline)
{
    info->stage = chained_stage(VK_SHADER_STAGE_COMPUTE_BIT, chain);
    recorder.shader_count = 0;
    return vkCreateComputePipelines(r->device, VK_NULL_HANDLE, 1, read_only(info, sizeof *info),
                                    NULL, pipeline);
}

TEST(chained_in_a_compute_stage)
{
    open_on_driver(&with_libraries);
    assert_negates((struct runner_dispatch){{double_comp.words, double_comp.size},
                                            .create = create_chained_compute,
                                            .data = (void *)module_info(negate_comp)});
    assert_mended(1);
}

static const VkPipelineShaderStageCreateInfo *chained_graphics_stages(void)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        chained_stage(VK_SHADER_STAGE_VERTEX_BIT, module_info(negate_vert)),
        chained_stage(VK_SHADER_STAGE_FRAGMENT_BIT, module_info(negate_frag)),
    };

    recorder.shader_count = 0;
    return read_only(stages, sizeof stages);
}

static VkResult create_graphics(struct runner *r, const VkGraphicsPipelineCreateInfo *info,
                                VkPipeline *pipeline)
{
    return vkCreateGraphicsPipelines(r->device, VK_NULL_HANDLE, 1, read_only(info, sizeof *info),
                                     NULL, pipeline);
}

static VkResult create_chained_graphics(struct runner *r, VkGraphicsPipelineCreateInfo *info,
                                        void *data, VkPipeline *pipeline)
{
    (void)data;
    info->pStages = chained_graphics_stages();
    return create_graphics(r, info, pipeline);
}

static VkResult create_from_libraries(struct runner *r, VkGraphicsPipelineCreateInfo *info,
                                      void *data, VkPipeline *pipeline)
{
    static const struct {
        VkGraphicsPipelineLibraryFlagsEXT subset;
        uint32_t first_stage, stage_count;
    } parts[] = {
        {VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT},
        {VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT, 0, 1},
        {VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, 1, 1},
        {VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT},
    };
    const VkPipelineShaderStageCreateInfo *stages = chained_graphics_stages();
    VkPipeline made[COUNT_OF(parts)];

    (void)data;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        VkGraphicsPipelineCreateInfo part = *info;

        part.pNext = READ_ONLY(VkGraphicsPipelineLibraryCreateInfoEXT,
                               VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                               .flags = parts[i].subset);
        part.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        part.stageCount = parts[i].stage_count;
        part.pStages = part.stageCount ? &stages[parts[i].first_stage] : NULL;
        assert_int_equal(create_graphics(r, &part, &made[i]), VK_SUCCESS);
        runner_own(r, VK_OBJECT_TYPE_PIPELINE, (uint64_t)made[i]);
    }

    VkPipelineLibraryCreateInfoKHR linked = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             NULL, COUNT_OF(made), made};
    VkGraphicsPipelineCreateInfo whole = {info->sType, &linked, .layout = info->layout,
                                          .renderPass = info->renderPass,
                                          .pMultisampleState = info->pMultisampleState};
    return create_graphics(r, &whole, pipeline);
}

static void assert_draws(struct runner_draw draw)
{
    float pushed = 3, color = 0;

    draw.shaders[0] = (struct runner_shader){negate_vert.words, negate_vert.size,
                                             .stage = VK_SHADER_STAGE_VERTEX_BIT};
    draw.shaders[1] = (struct runner_shader){negate_frag.words, negate_frag.size,
                                             .stage = VK_SHADER_STAGE_FRAGMENT_BIT};
    draw.resources = (struct runner_resources){.push_constants = &pushed, sizeof pushed};
    draw.colors[0] = &(struct runner_image){VK_FORMAT_R32_SFLOAT, 1, 1, .texels = &color,
                                            .texel_size = sizeof color};
    assert_true(runner_draw(&runner, &draw));
    assert_true(color == -(-3 + 1));
    assert_mended(2);
}

TEST(chained_in_graphics_stages)
{
    open_on_driver(&with_libraries);
    assert_draws((struct runner_draw){.create = create_chained_graphics});
}

TEST(chained_in_libraries)
{
    open_on_driver(&with_libraries);
    assert_draws((struct runner_draw){.create = create_from_libraries});
}

static VkStridedDeviceAddressRegionKHR make_binding_table(VkPipeline pipeline)
{
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              &limits};

    vkGetPhysicalDeviceProperties2(runner.physical_device, &properties);
    uint32_t size = limits.shaderGroupHandleSize;
    struct runner_buffer table = runner_create_buffer(&runner,
                                                      VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR |
                                                          VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                                      NULL, size);
    assert_true(RUNNER_CALL(&runner, DEVICE_FUNCTION(vkGetRayTracingShaderGroupHandlesKHR),
                            runner.device, pipeline, 0, 1, size, table.mapped));

    VkBufferDeviceAddressInfo where = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                       table.buffer};
    return (VkStridedDeviceAddressRegionKHR){vkGetBufferDeviceAddress(runner.device, &where), size,
                                             size};
}

static VkPipeline create_ray_tracing_deferred(VkPipelineLayout layout)
{
    VkPipelineShaderStageCreateInfo stage =
        chained_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, module_info(negate_rgen));
    VkRayTracingShaderGroupCreateInfoKHR group = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR,
    };
    const VkRayTracingPipelineCreateInfoKHR *info = READ_ONLY(
        VkRayTracingPipelineCreateInfoKHR, VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1, .pStages = read_only(&stage, sizeof stage), .groupCount = 1,
        .pGroups = &group, .layout = layout);
    VkDeferredOperationKHR operation = VK_NULL_HANDLE;
    VkPipeline pipeline;

    assert_true(RUNNER_CALL(&runner, DEVICE_FUNCTION(vkCreateDeferredOperationKHR), runner.device,
                            NULL, &operation));
    assert_int_equal(DEVICE_FUNCTION(vkCreateRayTracingPipelinesKHR)(
                         runner.device, operation, VK_NULL_HANDLE, 1, info, NULL, &pipeline),
                     VK_OPERATION_NOT_DEFERRED_KHR);
    assert_int_equal(DEVICE_FUNCTION(vkGetDeferredOperationResultKHR)(runner.device, operation),
                     VK_SUCCESS);
    DEVICE_FUNCTION(vkDestroyDeferredOperationKHR)(runner.device, operation, NULL);
    runner_own(&runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
    return pipeline;
}

TEST(chained_in_a_ray_tracing_stage)
{
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR tracing = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, &libraries, VK_TRUE};
    VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;

    open_on_driver(&(struct runner_options){
        .device_extensions = {LIBRARY_EXTENSIONS, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                              VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                              VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME},
        .device_next = &tracing,
    });
    value = 2;
    assert_true(runner_begin(&runner));
    VkPipeline pipeline =
        create_ray_tracing_deferred(runner_bind(&runner, point, &one_buffer).pipeline);
    VkStridedDeviceAddressRegionKHR table = make_binding_table(pipeline), none = {0};

    vkCmdBindPipeline(runner.commands, point, pipeline);
    DEVICE_FUNCTION(vkCmdTraceRaysKHR)(runner.commands, &table, &none, &none, &none, 1, 1, 1);
    assert_true(runner_finish(&runner));
    assert_true(value == -2);
    assert_mended(1);
}

struct binary {
    size_t size;
    void *bytes;
};

/* Runs a compute shader object, and gives its binary to the caller to free. */
static VkResult run_shader_object(VkShaderCreateInfoEXT info, struct binary *binary)
{
    VkShaderEXT shader;

    value = 2;
    assert_true(runner_begin(&runner));
    struct runner_layout layout = runner_bind(&runner, VK_PIPELINE_BIND_POINT_COMPUTE, &one_buffer);
    info.setLayoutCount = layout.set_count;
    info.pSetLayouts = layout.sets;
    VkResult result = DEVICE_FUNCTION(vkCreateShadersEXT)(
        runner.device, 1, read_only(&info, sizeof info), NULL, &shader);
    if (result != VK_SUCCESS)
        return result;

    DEVICE_FUNCTION(vkCmdBindShadersEXT)(runner.commands, 1, &info.stage, &shader);
    vkCmdDispatch(runner.commands, 1, 1, 1);
    assert_true(runner_finish(&runner));
    assert_true(value == -2);

    if (binary) {
        PFN_vkGetShaderBinaryDataEXT get = DEVICE_FUNCTION(vkGetShaderBinaryDataEXT);

        assert_int_equal(get(runner.device, shader, &binary->size, NULL), VK_SUCCESS);
        binary->bytes = aligned_alloc(16, ROUND_UP(binary->size, 16));
        assert_int_equal(get(runner.device, shader, &binary->size, binary->bytes), VK_SUCCESS);
    }
    runner_release(&runner);
    DEVICE_FUNCTION(vkDestroyShaderEXT)(runner.device, shader, NULL);
    return VK_SUCCESS;
}

TEST(shader_object_and_its_binary)
{
    struct one_feature objects = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT,
                                  .value = VK_TRUE};
    struct runner_options options = {.device_extensions = {VK_EXT_SHADER_OBJECT_EXTENSION_NAME},
                                     .device_next = &objects};
    VkShaderCreateInfoEXT info = shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, negate_comp);
    struct binary binary = {0};

    open_on_driver(&options);
    assert_int_equal(run_shader_object(info, &binary), VK_SUCCESS);
    assert_mended(1);
    close_runner();

    info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    info.codeSize = binary.size;
    info.pCode = binary.bytes;
    open_on_driver(&options);
    assert_int_equal(run_shader_object(info, NULL), VK_SUCCESS);
    close_runner();

    set_variable("SHADERMEND_PASSES", "float-abs-bits");
    open_on_driver(&options);
    assert_int_equal(run_shader_object(info, NULL), VK_INCOMPATIBLE_SHADER_BINARY_EXT);
    free(binary.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(module),
        LAYER_TEST(chained_in_a_compute_stage),
        LAYER_TEST(chained_in_graphics_stages),
        LAYER_TEST(chained_in_libraries),
        LAYER_TEST(chained_in_a_ray_tracing_stage),
        LAYER_TEST(shader_object_and_its_binary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
