/* The watch on programs of each kind, and beside the layer's other work. */
#include "tests/watch/watching.h"

#include "base/hash.h"
#include "tests/layer/attaching.h"
#include "tests/layer/reloading.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The one case of root.comp. */
enum { ROOT_LINE = 8 };
#define ROOT "GLSL.std.450.Sqrt"
#define ROOT_REPORT "(root.comp:8) makes a NaN from -1"

static void assert_root_is_reported(uint32_t variant)
{
    struct code code = watched_module("root.comp", variant);

    assert_true(isnan(dispatch_case(code, ROOT_LINE).values[0]));
    assert_report(new_log_text(), code, ROOT, ROOT_REPORT);
}

static void assert_fragment_is_reported(void)
{
    enum { LINE = 14 };
    struct code code = watched_module("stage.frag", 0);

    draw_case(VK_SHADER_STAGE_FRAGMENT_BIT, code, LINE);
    assert_report(new_log_text(), code, ROOT, "(stage.frag:14) makes a NaN from -1");
}

TEST(a_program_of_any_version_need_enable_nothing)
{
    for (uint32_t minor = 0; minor <= 3; minor++) {
        open_instance(&(struct runner_options){VK_MAKE_API_VERSION(0, 1, minor, 0)});
        runner.features = (struct runner_features){0};
        assert_true(runner_open_device(&runner));
        assert_root_is_reported(0);
        assert_fragment_is_reported();
        close_runner();
    }
}

TEST(the_memory_model_may_lack_its_device_scope)
{
    open_instance(NULL);
    runner.features.v12.vulkanMemoryModelDeviceScope = VK_FALSE;
    assert_true(runner_open_device(&runner));
    assert_root_is_reported(0);
}

TEST(a_device_without_addresses_gets_one_warning)
{
    /* In the driver's place, the recorder lists neither of the extensions. */
    recorder.is_driver = true;
    open_on_driver(&(struct runner_options){VK_API_VERSION_1_1});
    struct code code = watched_module("root.comp", 0);
    VkShaderModule module;

    assert_int_equal(vkCreateShaderModule(runner.device, module_info(code), NULL, &module), 0);
    vkDestroyShaderModule(runner.device, module, NULL);
    assert_int_equal(recorder.shaders[0].hash, hash_bytes(code.words, code.size));
    assert_holds(log_text(), "not watched for NaNs: bufferDeviceAddress cannot be enabled");
    assert_int_equal(log_line_count(), 1);
}

TEST(a_report_is_of_one_invocation)
{
    struct code code = watched_module("race.comp", 0);
    struct outputs outputs = {0};
    struct runner_dispatch dispatch = {chosen_case(code, 0), case_resources(&outputs), {256}};

    open_on_driver(NULL);
    assert_true(runner_dispatch(&runner, &dispatch));
    assert_holds(log_text(), " from (");

    long first = strtol(strstr(log_text(), " from (") + strlen(" from ("), NULL, 10);
    assert_report(log_text(), code, ROOT,
                  test_format(&test_arena, "(race.comp:10) makes a NaN from (%ld, %ld, %ld, %ld)",
                              first, 2 * first, 3 * first, 4 * first));
}

TEST(a_shader_that_comes_again_has_the_same_words_and_one_report)
{
    open_on_driver(NULL);
    assert_root_is_reported(0);
    assert_root_is_reported(1);
    dispatch_case(watched_module("root.comp", 0), ROOT_LINE);
    assert_string_equal(new_log_text(), "");
    assert_int_equal(recorder.shader_count, 3);
    assert_int_equal(recorder.shaders[0].hash, recorder.shaders[2].hash);
}

TEST(a_module_without_lines_has_ids)
{
    struct code code = watched_module("stripped.comp", 0);

    open_on_driver(NULL);
    dispatch_case(code, ROOT_LINE);
    assert_report(new_log_text(), code, ROOT, "makes a NaN from -1");
}

TEST(cures_still_apply_and_the_ids_are_the_originals)
{
    set_variable("SHADERMEND_PASSES", "spirv-opt=-O,float-negate-bits,expand=GLSL.std.450.Sqrt");
    open_on_driver(NULL);
    assert_root_is_reported(0);
    assert_mended(1);
}

TEST(what_a_cure_prevents_is_not_reported)
{
    enum { LINE = 21 }; /* normalizes (0, 0) */

    set_variable("SHADERMEND_PASSES", "rsqrt-clamp");
    open_on_driver(NULL);
    assert_true(dispatch_case(watched_module("operations.comp", 0), LINE).values[0] == 0);
    assert_string_equal(new_log_text(), "");
}

TEST(a_replacement_is_watched_under_the_originals_hash)
{
    struct code original = watched_module("stripped.comp", 0),
                other = watched_module("root.comp", 0);
    uint64_t hash = hash_bytes(original.words, original.size);
    const char *name = test_format(&test_arena, "%016" PRIx64 ".spv", hash);

    assert_int_equal(os_write_file(in_home(name), other.words, other.size), 0);
    set_variable("SHADERMEND_REPLACE", in_home("."));
    open_on_driver(NULL);
    dispatch_case(original, ROOT_LINE);
    assert_int_equal(os_remove(in_home(name)), 0);
    assert_holds(log_text(), test_format(&test_arena, "shader %016" PRIx64 ": NaN watch: ", hash));
    assert_holds(log_text(), " of its replacement " ROOT_REPORT);
}

TEST(wgsl_is_watched)
{
    open_for_wgsl(NULL);
    assert_true(isnan(result_of(
        (struct runner_dispatch){attached_shader(COMPUTE("", "data[0] = sqrt(-data[0]);"))})));
    assert_holds(log_text(), "NaN watch: " ROOT " %");
    assert_holds(log_text(), " makes a NaN from -2\n");
}

TEST(a_live_reload_reports_only_what_is_new)
{
    set_variable("SHADERMEND_LIVE", "1");
    set_variable("SHADERMEND_REPLACE", in_home("replace"));
    os_make_folder(in_home("replace"));
    use_rules("");
    open_on_driver(NULL);
    struct runner_pipeline pipeline = make_negating_pipeline(&runner);

    save_file(replacement_of(negate_comp, ".wgsl"), COMPUTE("", "data[0] = sqrt(-data[0]);"));
    run_negating_pipeline(&runner, &pipeline);
    assert_true(isnan(run_negating_pipeline(&runner, &pipeline)));
    assert_holds(new_log_text(), " of its replacement makes a NaN from -1\n");

    save_rules("{\"id\": \"a\", \"passes\": [\"float-negate-bits\"]}");
    run_negating_pipeline(&runner, &pipeline);
    assert_true(isnan(run_negating_pipeline(&runner, &pipeline)));
    assert_string_equal(new_log_text(), "");

    save_file(replacement_of(negate_comp, ".wgsl"), COMPUTE("", "data[0] = sqrt(data[0] - 3);"));
    run_negating_pipeline(&runner, &pipeline);
    run_negating_pipeline(&runner, &pipeline);
    assert_holds(new_log_text(), " of its replacement makes a NaN from -2\n");
    assert_int_equal(log_line_count(), 2);
}

/* --- Caches that bypass SPIR-V --- */

TEST(no_code_comes_back_from_another_device)
{
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT,
        .identifierSize = 4, .pIdentifier = (const uint8_t *)"name"};
    VkComputePipelineCreateInfo by_identifier = compute_info(&identifier, 1);
    _Alignas(16) uint32_t binary[16];
    size_t size = sizeof binary;
    VkShaderEXT shader = (VkShaderEXT)UINT64_C(7);
    VkPipeline pipeline;

    open_on_recorder();
    assert_int_equal(
        vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &by_identifier, NULL, &pipeline),
        VK_PIPELINE_COMPILE_REQUIRED);
    DEVICE_FUNCTION(vkGetShaderBinaryDataEXT)(runner.device, shader, &size, binary);

    VkShaderCreateInfoEXT info =
        shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, (struct code){binary, size});
    info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    assert_int_equal(DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &info, NULL, &shader),
                     VK_SUCCESS);

    VkDevice first = runner.device;
    assert_true(runner_open_device(&runner));
    assert_int_equal(DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &info, NULL, &shader),
                     VK_INCOMPATIBLE_SHADER_BINARY_EXT);
    vkDestroyDevice(first, NULL);
}

/* --- When reports are read --- */

TEST(without_the_watch_waits_go_straight_down)
{
    static const char *const names[] = {"vkQueueSubmit", "vkQueueWaitIdle", "vkWaitForFences"};

    set_variable("SHADERMEND_WATCH", NULL);
    open_on_driver(NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_ptr_equal(vkGetDeviceProcAddr(runner.device, names[i]),
                         recorder_get_next(runner.device, names[i]));
}

static VkFence fence;
static VkSemaphore semaphore;

static void submit_root(struct code code)
{
    static struct outputs outputs;
    struct runner_dispatch dispatch = {chosen_case(code, ROOT_LINE), case_resources(&outputs)};
    struct runner_pipeline pipeline = runner_create_compute_pipeline(&runner, &dispatch);
    VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo semaphore_info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline};
    VkFenceCreateInfo fence_info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .signalSemaphoreValueCount = 1,
                                            .pSignalSemaphoreValues = &(uint64_t){1}};
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &values,
                           .commandBufferCount = 1,       .pCommandBuffers = &runner.commands,
                           .signalSemaphoreCount = 1,     .pSignalSemaphores = &semaphore};

    runner_begin(&runner);
    runner_record_dispatch(&runner, &dispatch, &pipeline);
    assert_true(
        RUNNER_CALL(&runner, vkEndCommandBuffer, runner.commands) &&
        RUNNER_CALL(&runner, vkCreateFence, runner.device, &fence_info, NULL, &fence) &&
        RUNNER_CALL(&runner, vkCreateSemaphore, runner.device, &semaphore_info, NULL, &semaphore) &&
        RUNNER_CALL(&runner, vkQueueSubmit, runner.queue, 1, &submit, fence));
}

/* Out of the layer's sight. */
static void wait_below_the_layer(void)
{
    ((PFN_vkDeviceWaitIdle)recorder_get_next(runner.device, "vkDeviceWaitIdle"))(runner.device);
}

static void release_submission(void)
{
    wait_below_the_layer();
    vkDestroyFence(runner.device, fence, NULL);
    vkDestroySemaphore(runner.device, semaphore, NULL);
}

static void wait_for_device(void)
{
    vkDeviceWaitIdle(runner.device);
}

static void wait_for_fence(void)
{
    vkWaitForFences(runner.device, 1, &fence, VK_TRUE, UINT64_MAX);
}

static void wait_for_semaphore(void)
{
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                .pSemaphores = &semaphore, .pValues = &(uint64_t){1}};

    vkWaitSemaphores(runner.device, &info, UINT64_MAX);
}

static void poll_fence(void)
{
    wait_below_the_layer();
    vkGetFenceStatus(runner.device, fence);
}

static void poll_semaphore(void)
{
    wait_below_the_layer();
    vkGetSemaphoreCounterValue(runner.device, semaphore, &(uint64_t){0});
}

static void submit_again(void)
{
    wait_below_the_layer();
    vkQueueSubmit(runner.queue, 0, NULL, VK_NULL_HANDLE);
}

TEST(each_way_to_wait_brings_the_report)
{
    static void (*const ways[])(void) = {wait_for_device, wait_for_fence, wait_for_semaphore,
                                         poll_fence,      poll_semaphore, submit_again};

    open_on_driver(NULL);
    for (uint32_t i = 0; i < COUNT_OF(ways); i++) {
        struct code code = watched_module("root.comp", i);

        submit_root(code);
        ways[i]();
        assert_report(new_log_text(), code, ROOT, ROOT_REPORT);
        release_submission();
        runner_release(&runner);
    }
}

TEST(so_does_the_end_of_the_device)
{
    struct code code = watched_module("root.comp", 0);

    open_on_driver(NULL);
    submit_root(code);
    release_submission();
    close_runner();
    assert_report(log_text(), code, ROOT, ROOT_REPORT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCH_TEST(a_program_of_any_version_need_enable_nothing),
        WATCH_TEST(the_memory_model_may_lack_its_device_scope),
        WATCH_TEST(a_device_without_addresses_gets_one_warning),
        WATCH_TEST(a_report_is_of_one_invocation),
        WATCH_TEST(a_shader_that_comes_again_has_the_same_words_and_one_report),
        WATCH_TEST(a_module_without_lines_has_ids),
        WATCH_TEST(cures_still_apply_and_the_ids_are_the_originals),
        WATCH_TEST(what_a_cure_prevents_is_not_reported),
        WATCH_TEST(a_replacement_is_watched_under_the_originals_hash),
        WATCH_TEST(wgsl_is_watched),
        WATCH_TEST(a_live_reload_reports_only_what_is_new),
        WATCH_TEST(no_code_comes_back_from_another_device),
        WATCH_TEST(without_the_watch_waits_go_straight_down),
        WATCH_TEST(each_way_to_wait_brings_the_report),
        WATCH_TEST(so_does_the_end_of_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
