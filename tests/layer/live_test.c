/* Live mode on the real driver: which files it follows, and what a broken one does. */
#include "tests/layer/reloading.h"
#include "vk/chain.h"

#include <unistd.h>

static struct runner_pipeline pipeline;

static void start(void)
{
    open_on_driver(NULL);
    pipeline = make_negating_pipeline(&runner);
}

#define ASSERT_GIVES(expected) assert_true(run_negating_pipeline(&runner, &pipeline) == (expected))

TEST(a_rule_comes_changes_and_goes)
{
    start();
    ASSERT_GIVES(-1);
    save_adding_rule(NULL, 10);
    ASSERT_GIVES(11);
    save_adding_rule(NULL, 20);
    ASSERT_GIVES(21);
    save_file("rules.json", NULL);
    ASSERT_GIVES(-1);
    assert_string_equal(log_text(), "");
}

TEST(a_rule_folder_may_appear)
{
    start();
    save_adding_rule(NULL, 10);
    os_make_folder(in_home(".config/shadermend/rules.d"));
    os_rename(in_home("rules.json"), in_home(".config/shadermend/rules.d/adding.json"));
    ASSERT_GIVES(11);
    save_file(".config/shadermend/rules.d/adding.json", NULL);
    ASSERT_GIVES(-1);
}

TEST(a_replacement_comes_changes_and_goes)
{
    start();
    save_adding_replacement(10);
    ASSERT_GIVES(11);
    save_adding_replacement(20);
    ASSERT_GIVES(21);
    save_file(replacement_of(negate_comp, ".wgsl"), NULL);
    ASSERT_GIVES(-1);
    assert_string_equal(log_text(), "");
}

TEST(what_was_there_at_the_start_can_go)
{
    save_adding_replacement(10);
    start();
    ASSERT_GIVES(11);
    save_file(replacement_of(negate_comp, ".wgsl"), NULL);
    ASSERT_GIVES(-1);
}

TEST(a_rule_that_is_saved_before_the_device_is_made_counts)
{
    open_instance(NULL);
    save_adding_rule(NULL, 10);
    assert_true(runner_open_device(&runner));
    pipeline = make_negating_pipeline(&runner);
    ASSERT_GIVES(11);
}

TEST(a_module_follows_whenever_its_pipeline_is_made)
{
    struct runner_dispatch later = {.resources = {&(struct runner_binding){.size = 4}, 1}};

    save_adding_rule(NULL, 10);
    start();
    later.shader.module =
        runner_create_stage(&runner, &(struct runner_shader){negate_comp.words, negate_comp.size})
            .module;
    runner_keep(&runner);
    save_rules("");
    ASSERT_GIVES(-1);
    pipeline = runner_create_compute_pipeline(&runner, &later);
    runner_keep(&runner);
    ASSERT_GIVES(-1);
}

TEST(the_files_that_a_rule_names_are_followed)
{
    start();
    save_rules("{\"id\": \"a\", \"polyfills\": {\"instruction\": \"OpFNegate\", \"wgsl_file\": "
               "\"negate.wgsl\"}}");
    ASSERT_GIVES(-1);
    assert_int_equal(log_line_count(), 1);
    save_file("negate.wgsl", "fn polyfill(x: T) -> T { return x + 10; }");
    ASSERT_GIVES(11);
    save_file("negate.wgsl", "fn polyfill(x: T) -> T { return x +");
    ASSERT_GIVES(11);
    save_file("negate.wgsl", "fn polyfill(x: T) -> T { return x + 20; }");
    ASSERT_GIVES(21);
    assert_int_equal(log_line_count(), 2);
    save_file("negate.wgsl", NULL);
}

TEST(a_broken_rule_file_gives_one_warning_and_leaves_the_last_good_plan)
{
    start();
    save_adding_rule(NULL, 10);
    ASSERT_GIVES(11);
    save_file("rules.json", "{\"format\": 1,\n\"rules\": [{\"id\"");
    ASSERT_GIVES(11);
    save_adding_replacement(30);
    ASSERT_GIVES(11);
    assert_int_equal(log_line_count(), 1);
    assert_non_null(strstr(log_text(), "rules.json:2: "));
    assert_non_null(strstr(log_text(), "; the program keeps the last good plan"));

    save_rules("");
    ASSERT_GIVES(31);
    assert_int_equal(log_line_count(), 1);
}

TEST(a_rule_that_was_broken_at_the_start_holds_nothing_up)
{
    save_rules("{\"id\": \"a\", \"passes\": \"no-such-pass\"}");
    start();
    save_adding_replacement(10);
    ASSERT_GIVES(11);
    assert_int_equal(log_line_count(), 1);
}

TEST(a_broken_replacement_gives_one_warning_and_leaves_the_last_good_shader)
{
    start();
    struct runner_pipeline second = make_negating_pipeline(&runner);

    save_adding_replacement(10);
    ASSERT_GIVES(11);
    assert_true(run_negating_pipeline(&runner, &second) == 11);
    save_file(replacement_of(negate_comp, ".wgsl"), "@compute @workgroup_size(1) fn ma");
    ASSERT_GIVES(11);
    save_rules("");
    assert_true(run_negating_pipeline(&runner, &second) == 11);
    ASSERT_GIVES(11);
    pipeline = make_negating_pipeline(&runner);
    ASSERT_GIVES(11);
    save_rules("{\"id\": \"a\", \"passes\": \"blank\"}");
    ASSERT_GIVES(1);
    assert_int_equal(log_line_count(), 1);

    save_rules("");
    save_adding_replacement(20);
    ASSERT_GIVES(21);
}

TEST(a_reload_gives_the_rules_new_warnings_and_counts_no_shader_again)
{
    struct arena arena = {0};

    start();
    for (unsigned i = 0; i < 2; i++) {
        save_rules("{\"id\": \"a\", \"enabled\": false, \"hide\": \"VK_EXT_no_such_thing\"}");
        ASSERT_GIVES(-1);
    }
    assert_int_equal(log_line_count(), 1);
    assert_non_null(strstr(log_text(), "VK_EXT_no_such_thing"));
    assert_int_equal(last_record(&arena)->totals[RECORD_SEEN], 1);

    save_file("rules.json", "{");
    ASSERT_GIVES(-1);
    assert_int_equal(last_record(&arena)->plan_counts[RECORD_BROKEN_RULES], 1);
    arena_free(&arena);
}

TEST(relative_paths_outlast_a_change_of_folder)
{
    assert_int_equal(chdir(in_home(".")), 0);
    set_variable("SHADERMEND_DATABASE", "rules.json");
    set_variable("SHADERMEND_REPLACE", "replace");
    save_adding_rule(NULL, 10);
    start();
    assert_int_equal(chdir("/"), 0);
    let_a_second_pass();
    ASSERT_GIVES(11);
    save_adding_replacement(20);
    ASSERT_GIVES(21);
}

TEST(what_is_hidden_waits_for_the_next_launch)
{
    VkPhysicalDeviceFeatures features;

    start();
    save_rules("{\"id\": \"a\", \"hide\": \"shaderInt64\"}");
    ASSERT_GIVES(-1);
    vkGetPhysicalDeviceFeatures(runner.physical_device, &features);
    assert_true(features.shaderInt64);
    assert_non_null(strstr(log_text(), "only with the next launch"));
}

static void assert_demote_is_enabled(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceVulkan13Features *features =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);

    assert_true(features->shaderDemoteToHelperInvocation);
}

TEST(the_device_gets_what_any_pass_may_need)
{
    recorder.on_device = assert_demote_is_enabled;
    open_instance(NULL);
    runner.features.v13.shaderDemoteToHelperInvocation = VK_FALSE;
    assert_true(runner_open_device(&runner));
}

TEST(a_command_buffer_that_is_not_recorded_again_keeps_its_twin_and_is_counted)
{
    float value = 1;
    struct runner_dispatch dispatch = {
        .resources = {&(struct runner_binding){.bytes = &value, .size = sizeof value}, 1}};
    struct arena arena = {0};

    start();
    save_adding_rule(NULL, 10);
    runner_begin(&runner);
    runner_record_dispatch(&runner, &dispatch, &pipeline);
    const float *mapped = runner.first_read_back->from;
    assert_true(runner_finish(&runner));
    runner_keep(&runner);
    VkCommandBuffer recorded = runner.commands;

    /* More than are kept for a change back. */
    for (unsigned addend = 1; addend <= 6; addend++) {
        save_adding_rule(NULL, addend);
        ASSERT_GIVES(1.0f + (float)addend);
    }
    assert_int_equal(last_record(&arena)->plan_counts[RECORD_STALE_COMMAND_BUFFERS], 0);
    for (unsigned i = 0; i < 3; i++) {
        vkQueueSubmit(runner.queue, 1,
                      &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                      .pCommandBuffers = &recorded},
                      VK_NULL_HANDLE);
        vkQueueWaitIdle(runner.queue);
    }
    assert_true(*mapped == 41);
    assert_int_equal(last_record(&arena)->plan_counts[RECORD_STALE_COMMAND_BUFFERS], 1);
    arena_free(&arena);
}

static VkResult create_behind_unknown(struct runner *on, VkComputePipelineCreateInfo *info,
                                      void *data, VkPipeline *made)
{
    (void)data;
    info->pNext = unknown_structure(NULL);
    return vkCreateComputePipelines(on->device, VK_NULL_HANDLE, 1, info, NULL, made);
}

TEST(a_pipeline_that_cannot_be_copied_stays_as_it_is_and_is_counted)
{
    struct arena arena = {0};

    assert_true(runner_open(&runner, &(struct runner_options){0}));
    pipeline = runner_create_compute_pipeline(
        &runner, &(struct runner_dispatch){{negate_comp.words, negate_comp.size},
                                           {&(struct runner_binding){.size = 4}, 1},
                                           .create = create_behind_unknown});
    runner_keep(&runner);
    save_adding_rule(NULL, 10);
    ASSERT_GIVES(-1);
    assert_int_equal(last_record(&arena)->totals[RECORD_FIXED_PIPELINES], 1);
    arena_free(&arena);
}

TEST(an_identifier_is_answered_with_a_request_for_the_code)
{
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT,
        .identifierSize = 8, .pIdentifier = (const uint8_t *)"12345678"};
    VkComputePipelineCreateInfo infos[] = {compute_info(&identifier, 1),
                                           compute_info(module_info(negate_comp), 2)};
    VkPipeline made[2];

    open_on_recorder();
    assert_int_equal(vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 2, infos, NULL, made),
                     VK_PIPELINE_COMPILE_REQUIRED);
    assert_true(!made[0] && made[1]);
}

TEST(without_live_mode_binds_and_submits_go_straight_down)
{
    static const char *const names[] = {
        "vkBeginCommandBuffer", "vkCmdBindPipeline", "vkCmdDispatch", "vkCmdDraw",
        "vkCreateRenderPass",   "vkDestroyPipeline", "vkQueueSubmit", "vkQueueSubmit2",
    };

    set_variable("SHADERMEND_LIVE", NULL);
    save_adding_rule(NULL, 10);
    start();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        PFN_vkVoidFunction below = recorder_hook(names[i]);

        assert_ptr_equal(vkGetDeviceProcAddr(runner.device, names[i]),
                         below ? below : recorder_get_next(runner.device, names[i]));
    }
    save_rules("");
    ASSERT_GIVES(11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_rule_comes_changes_and_goes),
        LIVE_TEST(a_rule_folder_may_appear),
        LIVE_TEST(a_replacement_comes_changes_and_goes),
        LIVE_TEST(what_was_there_at_the_start_can_go),
        LIVE_TEST(a_rule_that_is_saved_before_the_device_is_made_counts),
        LIVE_TEST(a_module_follows_whenever_its_pipeline_is_made),
        LIVE_TEST(the_files_that_a_rule_names_are_followed),
        LIVE_TEST(a_broken_rule_file_gives_one_warning_and_leaves_the_last_good_plan),
        LIVE_TEST(a_rule_that_was_broken_at_the_start_holds_nothing_up),
        LIVE_TEST(a_broken_replacement_gives_one_warning_and_leaves_the_last_good_shader),
        LIVE_TEST(a_reload_gives_the_rules_new_warnings_and_counts_no_shader_again),
        LIVE_TEST(relative_paths_outlast_a_change_of_folder),
        LIVE_TEST(what_is_hidden_waits_for_the_next_launch),
        LIVE_TEST(the_device_gets_what_any_pass_may_need),
        LIVE_TEST(a_command_buffer_that_is_not_recorded_again_keeps_its_twin_and_is_counted),
        LIVE_TEST(a_pipeline_that_cannot_be_copied_stays_as_it_is_and_is_counted),
        LIVE_TEST(an_identifier_is_answered_with_a_request_for_the_code),
        LIVE_TEST(without_live_mode_binds_and_submits_go_straight_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
