/* memory_test [--thorough]
 *
 * This program takes the place of glibc's allocator, to count and to fail the allocations of the
 * layer. The loader and the driver are left alone. */
#include "base/hash.h"
#include "tests/layer/attaching.h"
#include "tests/layer/reloading.h"
#include "tests/layer/tour.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#if defined(ARENA_POISONED) || defined(__SANITIZE_THREAD__)

int main(void)
{
    test_skip("a sanitizer has taken the place of the allocator");
}

#else

enum { LIVE_LIMIT = 8192 };

/* The driver's threads call free() too, but never with one of these. */
static void *_Atomic live[LIVE_LIMIT];
static atomic_uint live_end;

static unsigned allocation_count, fail_from, fail_to;

static unsigned cycle_count = 30;

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void __libc_free(void *block);

static const char *library_of(void *address)
{
    struct dl_find_object found;
    return _dl_find_object(address, &found) == 0 ? found.dlfo_link_map->l_name : "";
}

static void *allocate(size_t size, void *caller)
{
    if (!strstr(library_of(caller), "libVkLayer_shadermend"))
        return __libc_malloc(size);
    allocation_count++;
    if (allocation_count >= fail_from && allocation_count <= fail_to)
        return NULL;

    unsigned slot = 0;
    while (slot < live_end && live[slot])
        slot++;
    if (slot == LIVE_LIMIT)
        abort();
    live_end = MAX(live_end, slot + 1);

    void *block = __libc_malloc(size);
    live[slot] = block;
    return block;
}

EXPORTED void *malloc(size_t size)
{
    return allocate(size, __builtin_return_address(0));
}

EXPORTED void *calloc(size_t count, size_t size)
{
    void *block = allocate(count * size, __builtin_return_address(0));
    return block ? memset(block, 0, count * size) : NULL;
}

EXPORTED void free(void *block)
{
    for (unsigned i = live_end; block && i-- > 0;) {
        if (live[i] == block) {
            live[i] = NULL;
            break;
        }
    }
    __libc_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

static unsigned live_count(void)
{
    while (live_end > 0 && !live[live_end - 1])
        live_end--;
    return live_end;
}

/* Open files, and mappings of files under the home folder. */
static size_t held_files(void)
{
    struct arena arena = {0};
    struct os_listing open;
    const char *maps = test_read_file(&arena, "/proc/self/maps").bytes;

    assert_int_equal(os_list_folder(&arena, "/proc/self/fd", &open), 0);
    size_t count = open.count;
    while ((maps = strstr(maps + 1, os_variable("HOME"))))
        count++;
    arena_free(&arena);
    return count;
}

/* It keeps the driver loaded, whose start would otherwise take most of the time. */
static struct runner anchor;

static int set_up_group(void **state)
{
    (void)state;
    return !runner_open_instance(&anchor, &(struct runner_options){0});
}

static int tear_down_group(void **state)
{
    (void)state;
    runner_close(&anchor);
    return 0;
}

/* Returns how many shaders went down as they came. */
static unsigned assert_failed_open(VkResult result, uint64_t mended)
{
    uint64_t original = hash_bytes(negate_comp.words, negate_comp.size);
    unsigned originals = 0;

    assert_int_equal(live_count(), 0);
    assert_int_equal(recorder.live_modules, 0);
    assert_int_equal(result, VK_SUCCESS);
    assert_int_equal(recorder.shader_count, TOUR_SHADER_COUNT);
    for (size_t i = 0; i < TOUR_SHADER_COUNT; i++) {
        assert_true(recorder.shaders[i].hash == original || recorder.shaders[i].hash == mended);
        originals += recorder.shaders[i].hash == original;
    }
    return originals;
}

TEST(each_allocation_may_fail)
{
    set_variable("SHADERMEND_DUMP", in_home("dump"));
    use_rules("{\"id\": \"r\", \"passes\": [\"float-negate-bits\"], \"hide\": [\"wideLines\"]}");
    allocation_count = 0;
    assert_int_equal(take_tour(), VK_SUCCESS);
    assert_mended(TOUR_SHADER_COUNT);

    uint64_t mended = recorder.shaders[0].hash;
    unsigned total = allocation_count, originals = 0;
    size_t files = held_files();

    for (unsigned n = 1; n <= total; n++) {
        for (int lasting = 0; lasting <= 1; lasting++) {
            allocation_count = 0;
            fail_from = n;
            fail_to = lasting ? UINT32_MAX : n;
            VkResult result = take_tour();
            fail_to = 0;
            originals += assert_failed_open(result, mended);
        }
    }
    print_message("%u allocations\n", total);
    assert_true(originals > 0);
    assert_int_equal(held_files(), files);
}

/* The pass's feature takes memory to enable, and a plan without the pass takes more. */
static VkResult open_device_without_memory(VkBool32 asks_for_emulation)
{
    set_variable("SHADERMEND_PASSES", "kill-to-demote");
    recorder.is_driver = true;
    open_instance(NULL);
    runner.features.v11.storageInputOutput16 = asks_for_emulation;
    runner.features.v13.shaderDemoteToHelperInvocation = VK_FALSE;

    fail_from = 0;
    fail_to = UINT32_MAX;
    (void)runner_open_device(&runner);
    fail_to = 0;

    VkResult result = runner.result;
    close_runner();
    return result;
}

TEST(only_a_device_that_counts_on_the_layer_fails_without_memory)
{
    assert_int_equal(open_device_without_memory(VK_FALSE), VK_SUCCESS);
    assert_non_null(strstr(log_text(), "the driver gets its shaders as they are"));
    assert_int_equal(open_device_without_memory(VK_TRUE), VK_ERROR_OUT_OF_HOST_MEMORY);
}

/* A module with an override, and a pipeline from it and from chained text. */
static VkResult use_wgsl(void)
{
    VkShaderModuleCreateInfo code = *attached_module(SCALING);
    VkComputePipelineCreateInfo infos[] = {compute_info(NULL, 1), compute_info(&code, 2)};
    VkPipeline pipelines[COUNT_OF(infos)];
    VkResult result = vkCreateShaderModule(runner.device, &code, NULL, &infos[0].stage.module);

    if (result != VK_SUCCESS)
        return result;
    infos[0].stage.pSpecializationInfo = specialization(7, &(float){5});
    result = vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, COUNT_OF(infos), infos, NULL,
                                      pipelines);
    vkDestroyShaderModule(runner.device, infos[0].stage.module, NULL);
    return result;
}

TEST(wgsl_without_memory_fails_or_goes_unmended)
{
    use_rules("{\"id\": \"r\", \"polyfills\": {\"instruction\": \"OpFMul\","
              "\"wgsl\": \"fn polyfill(a: T, b: T) -> T { return b * a; }\"}}");
    recorder.is_driver = true;
    open_for_wgsl(NULL);
    unsigned held = live_count(), failures = 0;

    allocation_count = 0;
    assert_int_equal(use_wgsl(), VK_SUCCESS);
    assert_int_equal(log_line_count(), 0);
    for (unsigned n = 1, total = allocation_count; n <= total; n++) {
        allocation_count = recorder.shader_count = 0;
        fail_from = fail_to = n;
        VkResult result = use_wgsl();
        fail_to = 0;

        failures += result != VK_SUCCESS;
        assert_true(result != VK_SUCCESS || recorder.shader_count == 3);
        for (unsigned i = 0; i < recorder.shader_count; i++)
            assert_ptr_not_equal(recorder.shaders[i].code, stub.words);
        assert_int_equal(live_count(), held);
        assert_int_equal(recorder.live_modules, 0);
    }
    assert_true(failures > 0);
}

TEST(cycles_leave_nothing_behind)
{
    set_variable("SHADERMEND_DUMP", in_home("dump"));
    assert_int_equal(take_tour(), VK_SUCCESS);
    size_t files = held_files();

    for (unsigned i = 0; i < cycle_count; i++) {
        allocation_count = 0;
        assert_int_equal(take_tour(), VK_SUCCESS);
        assert_true(allocation_count > 0);
        assert_int_equal(live_count(), 0);
    }
    assert_int_equal(held_files(), files);
}

TEST(a_shader_costs_no_allocation_or_keeps_none)
{
    VkComputePipelineCreateInfo plain = compute_info(module_info(double_comp), 1);
    VkPipeline pipeline;

    open_on_recorder();
    unsigned held = live_count();

    allocation_count = 0;
    runner_create_stage(&runner, &(struct runner_shader){double_comp.words, double_comp.size});
    vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &plain, NULL, &pipeline);
    assert_int_equal(allocation_count, 0);

    runner_create_stage(&runner, &(struct runner_shader){negate_comp.words, negate_comp.size});
    assert_true(allocation_count > 0);
    assert_int_equal(live_count(), held);
}

/* --- Live mode --- */

static size_t live_bytes(void)
{
    size_t bytes = 0;

    for (unsigned i = 0; i < live_end; i++)
        bytes += malloc_usable_size(live[i]);
    return bytes;
}

/* Each reload gives other code, so that no twin can be used again. */
TEST(reloads_leave_memory_level)
{
    enum { WARM_UP = 10 };
    size_t bytes = 0, files = 0, heap = 0;

    assert_true(runner_open(&runner, &(struct runner_options){0}));
    struct runner_pipeline pipeline = make_negating_pipeline(&runner);

    for (unsigned i = 0; i <= WARM_UP + cycle_count; i++) {
        save_adding_replacement(10000 + i);
        assert_true(run_negating_pipeline(&runner, &pipeline) == 10001.0f + (float)i);
        if (i == WARM_UP) {
            bytes = live_bytes();
            files = held_files();
            heap = mallinfo2().uordblks;
        }
    }
    print_message(
        "after %u reloads the layer holds %zu bytes, from %zu; the process %zu, from %zu\n",
        cycle_count, live_bytes(), bytes, mallinfo2().uordblks, heap);

    /* malloc() rounds a block up by a few bytes, more or less. */
    assert_in_range(live_bytes(), bytes - 256, bytes + 256);
    assert_int_equal(held_files(), files);
    close_runner();
    assert_int_equal(live_count(), 0);
}

static void change_a_pipeline(void)
{
    struct runner_pipeline pipeline = make_negating_pipeline(&runner);

    save_adding_rule(NULL, 10);
    float value = run_negating_pipeline(&runner, &pipeline);
    assert_true(value == 11 || (fail_to && value == -1));
    save_rules("");
    runner_release(&runner);
}

TEST(each_allocation_of_live_mode_may_fail)
{
    for (unsigned n = 0, total = 0; n <= total; n++) {
        assert_true(runner_open_instance(&runner, &(struct runner_options){0}));
        allocation_count = 0;
        fail_from = fail_to = n;
        assert_true(runner_open_device(&runner));
        change_a_pipeline();
        fail_to = 0;
        total = n ? total : allocation_count;
        close_runner();
        assert_int_equal(live_count(), 0);
    }
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(each_allocation_may_fail),
        LAYER_TEST(only_a_device_that_counts_on_the_layer_fails_without_memory),
        LAYER_TEST(wgsl_without_memory_fails_or_goes_unmended),
        LAYER_TEST(cycles_leave_nothing_behind),
        LAYER_TEST(a_shader_costs_no_allocation_or_keeps_none),
        LIVE_TEST(reloads_leave_memory_level),
        LIVE_TEST(each_allocation_of_live_mode_may_fail),
    };

    if (count > 1 && strcmp(arguments[1], "--thorough") == 0)
        cycle_count = 1000;
    return cmocka_run_group_tests(tests, set_up_group, tear_down_group);
}

#endif
