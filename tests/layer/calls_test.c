/* The shape of what goes down: chains, ignored stages, batches and deferred operations. */
#include "ir/grammar/spirv.h"
#include "tests/layer/fixture.h"

#include <string.h>

static uint64_t made[4];

#define assert_made(...)                                                                           \
    assert_memory_equal(made, ((uint64_t[]){__VA_ARGS__}), sizeof((uint64_t[]){__VA_ARGS__}))

static VkResult create_compute(uint32_t count, const VkComputePipelineCreateInfo *infos)
{
    memset(made, 0xFF, sizeof made);
    return vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, count,
                                    read_only(infos, count * sizeof *infos), NULL,
                                    (VkPipeline *)made);
}

static VkResult create_module(struct code code)
{
    return vkCreateShaderModule(runner.device, module_info(code), NULL, (VkShaderModule *)made);
}

/* It needs emulation, but its bound of ids is past the limit of the IR. */
static struct code unusable(void)
{
    static uint32_t words[1024];

    assert_true(half_vert.size <= sizeof words);
    memcpy(words, half_vert.words, half_vert.size);
    words[3] = 0x7FFFFFFF;
    return (struct code){words, half_vert.size};
}

/* A module that ends in the middle of its last OpStore. */
static struct code truncated(struct code code)
{
    size_t end = 0;

    for (size_t i = 5; i < code.size / sizeof *code.words; i += code.words[i] >> 16) {
        if ((code.words[i] & SpvOpCodeMask) == SpvOpStore)
            end = i + 2;
    }
    return (struct code){code.words, end * sizeof *code.words};
}

TEST(with_nothing_to_mend_the_programs_own_memory_goes_down)
{
    VkComputePipelineCreateInfo info = compute_info(module_info(double_comp), 1);
    VkShaderCreateInfoEXT object = shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, double_comp);

    open_on_recorder();
    assert_int_equal(create_module(double_comp), VK_SUCCESS);
    assert_ptr_equal(recorder.shaders[0].code, double_comp.words);
    vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, (VkPipeline *)made);
    assert_ptr_equal(recorder.infos, &info);
    DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &object, NULL, (VkShaderEXT *)made);
    assert_ptr_equal(recorder.infos, &object);
}

TEST(a_malformed_module_goes_down_unchanged_with_one_line)
{
    static const uint32_t junk[] = {1, 2, 3, 4, 5, 6, 7};
    const struct code modules[] = {
        truncated(negate_comp),
        {negate_comp.words, negate_comp.size - 2},
        {negate_comp.words, 8},
        {junk, sizeof junk},
    };

    open_on_recorder();
    for (unsigned i = 0; i < COUNT_OF(modules); i++) {
        assert_int_equal(create_module(modules[i]), VK_SUCCESS);
        assert_ptr_equal(recorder.shaders[i].code, modules[i].words);
        assert_int_equal(recorder.shaders[i].size, modules[i].size);
        assert_int_equal(log_line_count(), i + 1);
    }
}

static const void *chain_tail;

static void assert_chain_is_whole(const void *infos)
{
    const VkComputePipelineCreateInfo *info = infos;
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *first = info->stage.pNext;
    const VkShaderModuleCreateInfo *second = first->pNext;

    assert_int_equal(first->requiredSubgroupSize, 32);
    assert_int_equal(second->sType, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    assert_ptr_equal(second->pNext, chain_tail);
    assert_true(info->stage.module == VK_NULL_HANDLE);
}

TEST(a_chain_is_copied_up_to_the_code)
{
    VkShaderModuleCreateInfo module = *module_info(negate_comp);

    module.pNext = chain_tail = unknown_structure(NULL);
    VkComputePipelineCreateInfo info = compute_info(
        READ_ONLY(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo,
                  VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
                  (void *)read_only(&module, sizeof module), 32),
        1);

    open_on_recorder();
    recorder.on_pipelines = assert_chain_is_whole;
    assert_int_equal(create_compute(1, &info), VK_SUCCESS);
    assert_mended(1);
}

static void assert_has_stand_in(const void *infos)
{
    const VkComputePipelineCreateInfo *info = infos;

    assert_ptr_equal(info->stage.pNext, chain_tail);
    assert_true((uint64_t)info->stage.module == recorder.shaders[0].hash);
    assert_int_equal(recorder.live_modules, 1);
}

TEST(code_behind_an_unknown_structure_gets_a_temporary_module)
{
    chain_tail = unknown_structure(module_info(negate_comp));
    VkComputePipelineCreateInfo info = compute_info(chain_tail, 1);

    open_on_recorder();
    recorder.on_pipelines = assert_has_stand_in;
    assert_int_equal(create_compute(1, &info), VK_SUCCESS);
    assert_mended(1);
    assert_int_equal(recorder.live_modules, 0);
}

TEST(without_a_temporary_module_the_original_goes_down_if_it_is_usable)
{
    VkComputePipelineCreateInfo usable =
        compute_info(unknown_structure(module_info(negate_comp)), 1);
    VkComputePipelineCreateInfo emulated =
        compute_info(unknown_structure(module_info(half_vert)), 2);

    open_on_recorder();
    recorder.module_result = VK_ERROR_OUT_OF_HOST_MEMORY;
    assert_int_equal(create_compute(1, &usable), VK_SUCCESS);
    assert_ptr_equal(recorder.shaders[1].code, negate_comp.words);
    assert_int_equal(log_line_count(), 1);

    assert_int_equal(create_compute(1, &emulated), VK_ERROR_OUT_OF_HOST_MEMORY);
    assert_made(0);
}

TEST(ignored_code_is_never_read)
{
    const VkShaderModuleCreateInfo *gone = module_info((struct code){dangling(), 64});
    VkComputePipelineCreateInfo infos[] = {compute_info(gone, 1), compute_info(dangling(), 2)};

    infos[0].stage.module = (VkShaderModule)UINT64_C(9);
    infos[1].pNext = READ_ONLY(VkPipelineBinaryInfoKHR, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR,
                               .binaryCount = 1);
    open_on_recorder();
    recorder.skips_stages = true;
    assert_int_equal(create_compute(2, infos), VK_SUCCESS);
    assert_made(1, 2);
}

TEST(ignored_graphics_stages_are_never_read)
{
    const struct {
        const void *chain;
        VkPipelineCreateFlags flags;
    } cases[] = {
        {READ_ONLY(VkPipelineBinaryInfoKHR, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR,
                   .binaryCount = 1)},
        {READ_ONLY(VkGraphicsPipelineLibraryCreateInfoEXT,
                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                   .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                            VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)},
        {READ_ONLY(VkPipelineLibraryCreateInfoKHR,
                   VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, .libraryCount = 4)},
        {READ_ONLY(VkPipelineCreateFlags2CreateInfoKHR,
                   VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR,
                   .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)},
        {NULL, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR},
    };

    open_on_recorder();
    recorder.skips_stages = true;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             cases[i].chain, cases[i].flags, 2, dangling()};

        vkCreateGraphicsPipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL,
                                  (VkPipeline *)made);
        assert_ptr_equal(recorder.infos, &info);
    }
}

TEST(empty_lists_and_outranked_flags_hide_no_stage)
{
    VkPipelineShaderStageCreateInfo stage =
        chained_stage(VK_SHADER_STAGE_VERTEX_BIT, module_info(negate_vert));
    VkPipelineBinaryInfoKHR binaries = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR};
    VkPipelineLibraryCreateInfoKHR linked = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             &binaries};
    VkPipelineCreateFlags2CreateInfoKHR flags = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, &linked};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &flags,
                                         VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, 1, &stage};

    open_on_recorder();
    vkCreateGraphicsPipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, (VkPipeline *)made);
    assert_mended(1);
}

static VkResult create_ray_tracing(struct code code, uint64_t operation)
{
    VkPipelineShaderStageCreateInfo stage =
        chained_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, module_info(code));
    VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = 1, .pStages = &stage};

    return DEVICE_FUNCTION(vkCreateRayTracingPipelinesKHR)(
        runner.device, (VkDeferredOperationKHR)operation, VK_NULL_HANDLE, 1, &info, NULL,
        (VkPipeline *)made);
}

TEST(only_an_unchanged_call_is_deferred)
{
    open_on_recorder();
    assert_int_equal(create_ray_tracing(double_comp, 5), VK_OPERATION_DEFERRED_KHR);
    assert_true((uint64_t)recorder.operation == 5);
    assert_int_equal(create_ray_tracing(negate_rgen, 5), VK_OPERATION_NOT_DEFERRED_KHR);
    assert_true(recorder.operation == VK_NULL_HANDLE);
    assert_int_equal(create_ray_tracing(negate_rgen, 0), VK_SUCCESS);
    assert_int_equal(create_ray_tracing(unusable(), 5), VK_ERROR_UNKNOWN);
}

TEST(an_unusable_module_is_an_error)
{
    open_on_recorder();
    made[0] = 1;
    assert_int_equal(create_module(unusable()), VK_ERROR_INVALID_SHADER_NV);
    assert_made(0);
    assert_int_equal(recorder.shader_count, 0);
    assert_int_equal(log_line_count(), 1);
}

TEST(the_rest_of_a_batch_is_created)
{
    VkComputePipelineCreateInfo infos[] = {
        compute_info(module_info(double_comp), 1),
        compute_info(module_info(unusable()), 2),
        compute_info(module_info(negate_comp), 3),
        compute_info(module_info(double_comp), 4),
    };

    open_on_recorder();
    assert_int_equal(create_compute(4, infos), VK_ERROR_INVALID_SHADER_NV);
    assert_made(1, 0, 3, 4);
    assert_mended(3);

    recorder.failing_tag = 1;
    assert_int_equal(create_compute(4, infos), VK_PIPELINE_COMPILE_REQUIRED);
    assert_made(0, 0, 3, 4);

    recorder.failing_tag = 0;
    infos[1].flags = VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
    assert_int_equal(create_compute(4, infos), VK_ERROR_INVALID_SHADER_NV);
    assert_made(1, 0, 0, 0);
}

static void assert_bases_hold(const void *sent)
{
    const VkComputePipelineCreateInfo *infos = sent;
    const VkPipelineCreateFlags2CreateInfoKHR *wide = infos[2].pNext;

    assert_int_equal(infos[1].flags, VK_PIPELINE_CREATE_DERIVATIVE_BIT);
    assert_int_equal(infos[1].basePipelineIndex, 0);
    assert_int_equal(wide->flags, VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT);
    assert_int_equal(infos[2].basePipelineIndex, -1);
}

TEST(no_derivative_points_into_a_gap)
{
    VkComputePipelineCreateInfo infos[4];

    for (size_t i = 0; i < COUNT_OF(infos); i++)
        infos[i] = compute_info(module_info(i == 1 ? unusable() : double_comp), i + 1);
    infos[2].flags = VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    infos[2].basePipelineIndex = 0;
    infos[3].pNext = READ_ONLY(VkPipelineCreateFlags2CreateInfoKHR,
                               VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR,
                               .flags = VK_PIPELINE_CREATE_DERIVATIVE_BIT |
                                        VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT);
    infos[3].basePipelineIndex = 1;

    open_on_recorder();
    recorder.on_pipelines = assert_bases_hold;
    create_compute(4, infos);
    assert_made(1, 0, 3, 4);
}

TEST(linked_shaders_fail_together)
{
    VkShaderCreateInfoEXT infos[] = {
        shader_object_info(VK_SHADER_STAGE_FRAGMENT_BIT, negate_frag),
        shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, negate_comp),
        shader_object_info(VK_SHADER_STAGE_VERTEX_BIT, unusable()),
    };

    infos[0].flags = infos[2].flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
    open_on_recorder();
    assert_int_equal(
        DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 3, infos, NULL, (VkShaderEXT *)made),
        VK_ERROR_INITIALIZATION_FAILED);
    assert_mended(1);
    assert_made(0, recorder.shaders[0].hash, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(with_nothing_to_mend_the_programs_own_memory_goes_down),
        LAYER_TEST(a_malformed_module_goes_down_unchanged_with_one_line),
        LAYER_TEST(a_chain_is_copied_up_to_the_code),
        LAYER_TEST(code_behind_an_unknown_structure_gets_a_temporary_module),
        LAYER_TEST(without_a_temporary_module_the_original_goes_down_if_it_is_usable),
        LAYER_TEST(ignored_code_is_never_read),
        LAYER_TEST(ignored_graphics_stages_are_never_read),
        LAYER_TEST(empty_lists_and_outranked_flags_hide_no_stage),
        LAYER_TEST(only_an_unchanged_call_is_deferred),
        LAYER_TEST(an_unusable_module_is_an_error),
        LAYER_TEST(the_rest_of_a_batch_is_created),
        LAYER_TEST(no_derivative_points_into_a_gap),
        LAYER_TEST(linked_shaders_fail_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
