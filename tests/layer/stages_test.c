/* The cures that need the pipeline: its constants, its layout, its workgroup and its subgroups. */
#include "layer/shaders/subgroups.h"
#include "tests/layer/attaching.h"
#include "tests/layer/reloading.h"
#include "vk/chain.h"

#include <stdio.h>

static const struct recorded_shader *last_shader(void)
{
    assert_in_range(recorder.shader_count, 1, RECORDER_SHADER_LIMIT);
    return &recorder.shaders[recorder.shader_count - 1];
}

static void use_rule(const char *rule)
{
    use_empty_plan();
    use_rules(rule);
}

static struct runner_dispatch sized(const uint32_t *width)
{
    return (struct runner_dispatch){
        {sized_comp.words, sized_comp.size, .specialization = specialization(0, width)}};
}

/* --- Constants --- */

static float gain_of_two(VkShaderModule module, const float *gain)
{
    float in = 2, out = 0;
    struct runner_binding buffers[] = {{0, 0, .bytes = &in, .size = sizeof in},
                                       {0, 1, .bytes = &out, .size = sizeof out}};
    struct runner_shader shader = {.module = module,
                                   .specialization = gain ? specialization(0, gain) : NULL};

    assert_true(runner_dispatch(&runner, &(struct runner_dispatch){shader, {buffers, 2}}));
    assert_false(last_shader()->is_specializable);
    return out;
}

static void check_gains(const char *passes)
{
    VkShaderModule module;

    set_variable("SHADERMEND_PASSES", passes);
    open_on_driver(NULL);
    assert_int_equal(vkCreateShaderModule(runner.device, module_info(gain_comp), NULL, &module), 0);
    assert_true(last_shader()->is_specializable);
    assert_true(gain_of_two(module, &(float){4}) == 8);
    assert_true(gain_of_two(module, &(float){-3}) == -6);
    assert_true(gain_of_two(module, NULL) == 2);
    vkDestroyShaderModule(runner.device, module, NULL);
    assert_int_equal(recorder.live_modules, 0);
    assert_string_equal(log_text(), "");
}

TEST(each_pipeline_of_a_module_gets_its_own_values)
{
    check_gains("freeze-spec-constants");
}

TEST(the_optimiser_freezes_the_pipelines_values_too)
{
    check_gains("spirv-opt=--freeze-spec-const+-O");
}

TEST(scalars_of_every_width)
{
    static const struct given {
        int8_t small;
        uint16_t medium, half;
        VkBool32 flag;
        int64_t large;
        double precise;
    } given = {-5, 60000, 0xC100, VK_TRUE, -(INT64_C(1) << 40), 0.25};
#define ENTRY(id, member)                                                                          \
    {                                                                                              \
        id, offsetof(struct given, member), sizeof given.member                                    \
    }
    static const VkSpecializationMapEntry entries[] = {ENTRY(5, flag),   ENTRY(0, small),
                                                       ENTRY(1, medium), ENTRY(2, half),
                                                       ENTRY(3, large),  ENTRY(4, precise)};
    static const VkSpecializationInfo info = {COUNT_OF(entries), entries, sizeof given, &given};
    const float expected[] = {-5, 60000, -2.5f, -0x1p40f, 0.25f, 1, 9};
    float values[COUNT_OF(expected)] = {0};
    struct runner_dispatch dispatch = {
        {widths_comp.words, widths_comp.size, .specialization = &info},
        {&(struct runner_binding){.bytes = values, .size = sizeof values}, 1}};

    set_variable("SHADERMEND_PASSES", "freeze-spec-constants");
    open_on_driver(NULL);
    assert_true(runner_dispatch(&runner, &dispatch));
    assert_false(last_shader()->is_specializable);
    assert_memory_equal(values, expected, sizeof values);
}

TEST(the_workgroup_and_an_array_of_its_size)
{
    set_variable("SHADERMEND_PASSES", "freeze-spec-constants");
    open_on_driver(NULL);
    assert_true(result_of(sized(&(uint32_t){24})) == -24);
    assert_false(last_shader()->is_specializable);
}

TEST(chained_code_in_each_kind_of_call)
{
    VkPipelineShaderStageCreateInfo stage =
        chained_stage(VK_SHADER_STAGE_FRAGMENT_BIT, module_info(specialized_frag));
    VkGraphicsPipelineLibraryCreateInfoEXT subset = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT};
    VkGraphicsPipelineCreateInfo library = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            &subset, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, 1, &stage};
    VkRayTracingPipelineCreateInfoKHR rays = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = 1, .pStages = &stage};
    VkShaderCreateInfoEXT object = shader_object_info(stage.stage, specialized_frag);
    VkPipeline pipeline;
    VkShaderEXT shader;

    set_variable("SHADERMEND_PASSES", "freeze-spec-constants");
    open_on_recorder();
    object.pSpecializationInfo = stage.pSpecializationInfo = specialization(7, &(float){0.5f});
    vkCreateGraphicsPipelines(runner.device, VK_NULL_HANDLE, 1, &library, NULL, &pipeline);
    DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &object, NULL, &shader);
    stage.pSpecializationInfo = specialization(7, &(float){0.25f});
    DEVICE_FUNCTION(vkCreateRayTracingPipelinesKHR)
    (runner.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &rays, NULL, &pipeline);

    assert_int_equal(recorder.shader_count, 3);
    for (unsigned i = 0; i < 3; i++)
        assert_false(recorder.shaders[i].is_specializable);
    assert_int_equal(recorder.shaders[0].hash, recorder.shaders[1].hash);
    assert_int_not_equal(recorder.shaders[0].hash, recorder.shaders[2].hash);
}

TEST(a_value_outside_the_data_leaves_the_other_cures)
{
    VkComputePipelineCreateInfo info = compute_info(module_info(specialized_comp), 1);
    VkPipeline pipeline;

    set_variable("SHADERMEND_PASSES", "freeze-spec-constants,float-negate-bits");
    open_on_recorder();
    info.stage.pSpecializationInfo =
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){7, 2, 4}, 4, dangling()};
    assert_int_equal(
        vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline), 0);
    assert_mended(1);
    assert_true(last_shader()->is_specializable);
    assert_holds(log_text(), "constant 7 lies outside pData");
}

/* An array of no elements is invalid. */
TEST(a_stage_that_cannot_be_mended_keeps_the_other_cures)
{
    VkComputePipelineCreateInfo info = compute_info(module_info(sized_comp), 1);
    VkPipeline pipeline;

    set_variable("SHADERMEND_PASSES", "freeze-spec-constants,float-negate-bits");
    set_variable("SHADERMEND_VALIDATE", "1");
    open_on_recorder();
    info.stage.pSpecializationInfo = specialization(0, &(uint32_t){UINT32_MAX});
    vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    assert_mended(1);
    assert_true(last_shader()->is_specializable);
    assert_holds(log_text(), "goes on without the cures that need its pipeline");
}

TEST(a_module_is_counted_once_for_all_its_pipelines)
{
    struct arena arena = {0};

    check_gains("freeze-spec-constants");
    const struct record_head *head = last_record(&arena);
    assert_int_equal(head->totals[RECORD_SEEN], 1);
    assert_int_equal(head->totals[RECORD_CHANGED], 1);
    arena_free(&arena);
}

static bool is_intercepted(const char *name)
{
    PFN_vkVoidFunction below = recorder_hook(name);

    return vkGetDeviceProcAddr(runner.device, name) !=
           (below ? below : recorder_get_next(runner.device, name));
}

TEST(only_the_plans_that_need_the_pipeline_pay_for_it)
{
    static const struct {
        const char *passes;
        bool needs_stages, needs_layouts;
    } rows[] = {
        {"safe"},
        {"clamp-array-index=buffers,spirv-opt=-O"},
        {"freeze-spec-constants", true},
        {"spirv-opt=--freeze-spec-const", true},
        {"safe,clamp-array-index", true, true},
        {"clamp-array-index=private+samplers:16", true, true},
    };
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT,
        .identifierSize = 8, .pIdentifier = (const uint8_t *)"12345678"};
    VkComputePipelineCreateInfo info = compute_info(&identifier, 1);
    VkPipeline pipeline;

    set_variable("SHADERMEND_SKIP", "built-in");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        set_variable("SHADERMEND_PASSES", rows[i].passes);
        open_on_recorder();
        assert_int_equal(is_intercepted("vkDestroyShaderModule"), rows[i].needs_stages);
        assert_int_equal(is_intercepted("vkCreatePipelineLayout"), rows[i].needs_layouts);
        assert_int_equal(is_intercepted("vkCreateDescriptorSetLayout"), rows[i].needs_layouts);
        assert_int_equal(
            vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
            rows[i].needs_stages ? VK_PIPELINE_COMPILE_REQUIRED : VK_SUCCESS);
        close_runner();
    }
}

/* --- Layouts --- */

/* unsized.comp, on an array of buffers that hold 10, 20 and 30. */
static struct runner_dispatch reading_sources(float *index)
{
    static VkDescriptorBufferInfo sources[3];
    static struct runner_binding bindings[2];

    for (unsigned i = 0; i < COUNT_OF(sources); i++) {
        float value = 10.0f * (float)(i + 1);

        sources[i] = (VkDescriptorBufferInfo){
            runner_create_buffer(&runner, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &value, sizeof value)
                .buffer,
            0, VK_WHOLE_SIZE};
    }
    bindings[0] = (struct runner_binding){.bytes = index, .size = sizeof *index};
    bindings[1] = (struct runner_binding){1, 3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          .count = COUNT_OF(sources), .descriptors = sources};
    return (struct runner_dispatch){{unsized_comp.words, unsized_comp.size}, {bindings, 2}};
}

static void open_for_unsized_arrays(void)
{
    open_on_driver(NULL);
    if (!runner.features.v12.runtimeDescriptorArray)
        skip();
}

TEST(an_index_is_bounded_by_the_layout)
{
    float indices[] = {1, 1000000};

    set_variable("SHADERMEND_PASSES", "clamp-array-index=descriptors");
    open_for_unsized_arrays();
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        struct runner_dispatch dispatch = reading_sources(&indices[i]);

        assert_true(runner_dispatch(&runner, &dispatch));
    }
    assert_true(indices[0] == 20 && indices[1] == 30);
}

static VkDescriptorSetLayout make_set_layout(uint32_t count)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {9, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
        {5, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL},
        {3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count, VK_SHADER_STAGE_ALL}};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = 3, .pBindings = bindings};
    VkDescriptorSetLayout layout;

    assert_int_equal(vkCreateDescriptorSetLayout(runner.device, &info, NULL, &layout), VK_SUCCESS);
    return layout;
}

TEST(shader_objects_and_layouts_whose_sets_are_gone)
{
    set_variable("SHADERMEND_PASSES", "clamp-array-index=descriptors");
    open_on_recorder();

    VkDescriptorSetLayout sets[] = {make_set_layout(2), make_set_layout(4), make_set_layout(2)};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 2, .pSetLayouts = sets};
    VkShaderCreateInfoEXT object = shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, unsized_comp);
    VkComputePipelineCreateInfo info = compute_info(module_info(unsized_comp), 0);
    VkPipeline pipeline;
    VkShaderEXT shader;

    object.setLayoutCount = 2;
    for (object.pSetLayouts = sets; object.pSetLayouts < sets + 2; object.pSetLayouts++)
        DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &object, NULL, &shader);
    assert_int_equal(vkCreatePipelineLayout(runner.device, &layout, NULL, &info.layout), 0);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        vkDestroyDescriptorSetLayout(runner.device, sets[i], NULL);
    vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    vkDestroyPipelineLayout(runner.device, info.layout, NULL);

    assert_int_equal(recorder.shader_count, 3);
    assert_int_not_equal(recorder.shaders[0].hash, recorder.shaders[1].hash);
    assert_int_equal(recorder.shaders[0].hash, recorder.shaders[2].hash);
}

/* --- The selector --- */

static bool is_selected(const char *match, uint32_t width)
{
    char rule[256];

    snprintf(rule, sizeof rule,
             "{\"id\": \"a\", \"match\": {%s}, \"passes\": \"float-negate-bits\"}", match);
    use_rule(rule);
    open_on_recorder();

    VkComputePipelineCreateInfo info = compute_info(module_info(sized_comp), 1);
    VkPipeline pipeline;

    info.stage.pSpecializationInfo = specialization(0, &width);
    vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    close_runner();
    return !last_shader()->negates;
}

TEST(the_selector_sees_the_specialized_size)
{
    assert_true(is_selected("\"workgroup_size\": 32", 16));
    assert_false(is_selected("\"workgroup_size\": 2", 16));
    assert_true(is_selected("\"workgroup_size\": \"16x2\"", 16));
    assert_false(is_selected("\"workgroup_size\": \"2x16\"", 16));
    assert_false(is_selected("\"except\": {\"workgroup_size\": {\"from\": 32}}", 16));
    assert_true(is_selected("\"except\": {\"workgroup_size\": {\"from\": 32}}", 15));
}

/* --- Subgroups --- */

static struct subgroup_request sent;

static uint32_t required_size(const void *chain)
{
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required = chain_find(
        chain, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    return required ? required->requiredSubgroupSize : 0;
}

static void note_subgroups(const void *infos)
{
    const VkComputePipelineCreateInfo *info = infos;
    VkFlags flags = info->stage.flags;

    sent = (struct subgroup_request){
        required_size(info->stage.pNext),
        flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
        flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT};
}

static void assert_request(struct subgroup_request found, struct subgroup_request expected)
{
    assert_int_equal(found.size, expected.size);
    assert_int_equal(found.is_full, expected.is_full);
    assert_int_equal(found.may_vary, expected.may_vary);
}

/* Leaves `size` with the device's, and returns a rule that requires it. */
static const char *rule_for_usual_size(uint32_t *size)
{
    static char rule[128];

    open_instance(NULL);
    *size = runner.properties11.subgroupSize;
    close_runner();
    snprintf(rule, sizeof rule, "{\"id\": \"a\", \"subgroups\": {\"size\": %u, \"full\": true}}",
             *size);
    return rule;
}

/* The layer has to enable the features. */
static void open_without_size_control(void)
{
    recorder.on_pipelines = note_subgroups;
    open_instance(NULL);
    runner.features.v13.subgroupSizeControl = runner.features.v13.computeFullSubgroups = VK_FALSE;
    assert_true(runner_open_device(&runner));
}

TEST(a_stage_gets_the_subgroups_that_fit_its_workgroup)
{
    uint32_t size;

    use_rule(rule_for_usual_size(&size));
    set_variable("SHADERMEND_LOG", "info");
    open_without_size_control();

    struct runner_dispatch varying = sized(&size);
    varying.shader.stage_flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    assert_true(result_of(varying) == -(float)size);
    assert_request(sent, (struct subgroup_request){size, .is_full = true});
    assert_int_equal(recorder.shader_count, 1);

    assert_true(result_of(sized(&(uint32_t){3})) == -3);
    assert_request(sent, (struct subgroup_request){size});
    assert_holds(log_text(), "the subgroups of the compute stage are not made full");
}

TEST(the_programs_own_size_is_taken_out_of_its_chain)
{
    struct runner_dispatch dispatch = sized(&(uint32_t){8});

    use_rule("{\"id\": \"a\", \"subgroups\": {\"varying\": true}}");
    open_without_size_control();
    dispatch.shader.stage_next =
        READ_ONLY(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo,
                  VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL,
                  runner.properties11.subgroupSize);
    assert_true(result_of(dispatch) == -8);
    assert_request(sent, (struct subgroup_request){.may_vary = true});
}

static void note_object(const VkShaderCreateInfoEXT *info)
{
    sent = (struct subgroup_request){
        required_size(info->pNext), info->flags & VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT,
        info->flags & VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT};
}

TEST(shader_objects_get_them_where_the_device_allows)
{
    VkShaderCreateInfoEXT compute = shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, sized_comp);
    VkShaderCreateInfoEXT vertex = shader_object_info(VK_SHADER_STAGE_VERTEX_BIT, negate_vert);
    VkShaderEXT shader;
    uint32_t size;

    use_rule(rule_for_usual_size(&size));
    set_variable("SHADERMEND_LOG", "info");
    recorder.on_shader_objects = note_object;
    open_on_recorder();
    compute.pSpecializationInfo = specialization(0, &size);
    DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &compute, NULL, &shader);
    assert_request(sent, (struct subgroup_request){size, .is_full = true});
    DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &vertex, NULL, &shader);
    assert_request(sent, (struct subgroup_request){0});
    assert_holds(log_text(), "the subgroups of the vertex stage are left alone");
}

/* Expected values from the valid usage of VkPipelineShaderStageCreateInfo. */
TEST(no_request_becomes_invalid)
{
    enum {
        COMPUTE = VK_SHADER_STAGE_COMPUTE_BIT,
        FRAGMENT = VK_SHADER_STAGE_FRAGMENT_BIT,
        NO = -1
    };
    static const struct subgroup_limits limits = {32, 8, 64, 16, COMPUTE};
    static const struct {
        int options[SUBGROUP_OPTION_COUNT];
        unsigned stage;
        struct workgroup workgroup;
        bool is_1_6;
        struct subgroup_request given, expected;
        bool has_obstacle;
    } rows[] = {
        {{16, 1, NO, NO}, COMPUTE, {{32, 8, 1}}, false, {64}, {16, true}, false},
        {{16, 1, NO, 1}, COMPUTE, {{32, 8, 1}}, false, {64}, {64}, true},
        {{16, NO, NO, NO}, COMPUTE, {{32, 3, 3}}, false, {0}, {0}, true},
        {{4, NO, NO, NO}, COMPUTE, {{4, 1, 1}}, false, {0}, {0}, true},
        {{128, NO, NO, NO}, COMPUTE, {{128, 1, 1}}, false, {0}, {0}, true},
        {{32, NO, NO, NO}, COMPUTE, {{0}}, false, {0}, {0}, true},
        {{32, NO, NO, NO}, FRAGMENT, {{0}}, false, {0}, {0}, true},
        {{NO, 1, 1, NO}, FRAGMENT, {{0}}, false, {0}, {0, false, true}, false},
        {{64, NO, NO, NO}, COMPUTE, {{32, 2, 1}}, false, {32, true}, {32, true}, true},
        {{NO, 1, NO, NO}, COMPUTE, {{32, 1, 1}}, false, {0}, {0, true}, false},
        {{NO, 1, NO, NO}, COMPUTE, {{32, 1, 1}}, true, {0}, {0}, true},
        {{NO, 1, 1, NO}, COMPUTE, {{32, 1, 1}}, false, {0}, {0, false, true}, true},
        {{NO, NO, 0, NO}, COMPUTE, {{8, 8, 1}}, false, {0, false, true}, {0}, false},
        {{NO, NO, 0, NO}, COMPUTE, {{8, 8, 1}}, true, {0}, {32}, false},
        {{0, 0, NO, NO}, COMPUTE, {{8, 8, 1}}, false, {8, true}, {0}, false},
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct mend_subgroups wanted = {.workgroup = rows[i].workgroup, rows[i].is_1_6};
        struct subgroup_request request = rows[i].given;

        for (unsigned k = 0; k < SUBGROUP_OPTION_COUNT; k++) {
            wanted.options.given[k] = rows[i].options[k] != NO;
            wanted.options.values[k] = (uint8_t)MAX(rows[i].options[k], 0);
        }
        assert_int_equal(subgroup_request_edit(&request, rows[i].stage, &wanted, &limits) != NULL,
                         rows[i].has_obstacle);
        assert_request(request, rows[i].expected);
    }
}

/* --- Live mode --- */

static float run_kept(const struct runner_pipeline *pipeline)
{
    recorder.shader_count = 0;
    return run_negating_pipeline(&runner, pipeline);
}

TEST(twins_are_frozen_and_get_their_subgroups)
{
    uint32_t size;
    const char *rule = rule_for_usual_size(&size);
    struct runner_dispatch dispatch = sized(&size);

    open_without_size_control();
    dispatch.resources = (struct runner_resources){&(struct runner_binding){.size = 4}, 1};
    struct runner_pipeline pipeline = runner_create_compute_pipeline(&runner, &dispatch);
    runner_keep(&runner);

    save_rules("{\"id\": \"a\", \"passes\": \"freeze-spec-constants\"}");
    assert_true(run_kept(&pipeline) == -(float)size);
    assert_false(last_shader()->is_specializable);
    assert_request(sent, (struct subgroup_request){0});

    save_rules(rule);
    assert_true(run_kept(&pipeline) == -(float)size);
    assert_true(last_shader()->is_specializable);
    assert_request(sent, (struct subgroup_request){size, .is_full = true});
}

static VkResult create_survivor(struct runner *on, VkComputePipelineCreateInfo *info,
                                void *survivor, VkPipeline *pipeline)
{
    *pipeline = VK_NULL_HANDLE;
    return vkCreateComputePipelines(on->device, VK_NULL_HANDLE, 1, info, NULL, survivor);
}

TEST(a_twin_knows_the_layout_that_the_program_has_destroyed)
{
    float index = 1000000;
    VkPipeline survivor;

    open_for_unsized_arrays();
    struct runner_dispatch dispatch = reading_sources(&index);
    dispatch.create = create_survivor;
    dispatch.data = &survivor;
    runner_create_compute_pipeline(&runner, &dispatch);
    runner_release(&runner);

    dispatch = reading_sources(&index);
    struct runner_pipeline pipeline = runner_create_compute_pipeline(&runner, &dispatch);
    pipeline.pipeline = survivor;
    save_rules("{\"id\": \"a\", \"passes\": \"clamp-array-index=descriptors\"}");
    runner_begin(&runner);
    runner_record_dispatch(&runner, &dispatch, &pipeline);
    assert_true(runner_finish(&runner));
    assert_true(index == 30);
    vkDestroyPipeline(runner.device, survivor, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(each_pipeline_of_a_module_gets_its_own_values),
        LAYER_TEST(the_optimiser_freezes_the_pipelines_values_too),
        LAYER_TEST(scalars_of_every_width),
        LAYER_TEST(the_workgroup_and_an_array_of_its_size),
        LAYER_TEST(chained_code_in_each_kind_of_call),
        LAYER_TEST(a_value_outside_the_data_leaves_the_other_cures),
        LAYER_TEST(a_stage_that_cannot_be_mended_keeps_the_other_cures),
        LAYER_TEST(a_module_is_counted_once_for_all_its_pipelines),
        LAYER_TEST(only_the_plans_that_need_the_pipeline_pay_for_it),
        LAYER_TEST(an_index_is_bounded_by_the_layout),
        LAYER_TEST(shader_objects_and_layouts_whose_sets_are_gone),
        LAYER_TEST(the_selector_sees_the_specialized_size),
        LAYER_TEST(a_stage_gets_the_subgroups_that_fit_its_workgroup),
        LAYER_TEST(the_programs_own_size_is_taken_out_of_its_chain),
        LAYER_TEST(shader_objects_get_them_where_the_device_allows),
        cmocka_unit_test(no_request_becomes_invalid),
        LIVE_TEST(twins_are_frozen_and_get_their_subgroups),
        LIVE_TEST(a_twin_knows_the_layout_that_the_program_has_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
