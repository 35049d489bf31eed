/* Many threads at once, on the real driver. scripts/stress runs this under ThreadSanitizer. */
#include "tests/layer/attaching.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 16, DEVICES = 4, ROUNDS = 4 };

static struct one_feature libraries = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, .value = VK_TRUE};
static const struct runner_options options = {
    .device_extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                          VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
    .device_next = &libraries,
};

/* All are made from one instance, each by the first thread that uses it. */
static struct runner shared[DEVICES];
static VkPipelineLayout layouts[DEVICES];
static pthread_barrier_t all_threads;

static VkPipelineLayout make_layout(struct runner *owner)
{
    float value = 0;
    struct runner_resources resources = {
        &(struct runner_binding){.bytes = &value, .size = sizeof value}, 1};

    runner_begin(owner);
    return runner_bind(owner, VK_PIPELINE_BIND_POINT_COMPUTE, &resources).pipeline;
}

/* Sends two shaders. */
static bool create_module_and_pipeline(VkDevice device, VkPipelineLayout layout)
{
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = negate_comp.size, .pCode = negate_comp.words};
    VkComputePipelineCreateInfo info = compute_info(&code, (uint64_t)layout);
    VkShaderModule module;
    VkPipeline pipeline;

    if (vkCreateShaderModule(device, &code, NULL, &module) != VK_SUCCESS ||
        vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) != VK_SUCCESS)
        return false;
    vkDestroyShaderModule(device, module, NULL);
    vkDestroyPipeline(device, pipeline, NULL);
    return true;
}

static bool use_own_instance(void)
{
    struct runner *own = malloc(sizeof *own);
    bool done =
        runner_open(own, &options) && create_module_and_pipeline(own->device, make_layout(own));

    runner_close(own);
    free(own);
    return done;
}

struct worker {
    pthread_t thread;
    unsigned index;
    bool done;
};

static void run_workers(void *(*work)(void *))
{
    struct worker workers[THREADS];

    pthread_barrier_init(&all_threads, NULL, THREADS);
    for (unsigned i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.index = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        assert_true(workers[i].done);
    }
    pthread_barrier_destroy(&all_threads);
}

static void *share_devices(void *data)
{
    struct worker *worker = data;
    unsigned device = worker->index % DEVICES;

    pthread_barrier_wait(&all_threads);
    if (worker->index < DEVICES && runner_open_device(&shared[device]))
        layouts[device] = make_layout(&shared[device]);
    pthread_barrier_wait(&all_threads);

    /* In each round a quarter of the threads create and destroy instances under the others' feet.
     */
    worker->done = layouts[device] != VK_NULL_HANDLE;
    for (unsigned round = 0; round < ROUNDS && worker->done; round++) {
        worker->done = round == worker->index / DEVICES
                           ? use_own_instance()
                           : create_module_and_pipeline(shared[device].device, layouts[device]);
    }
    return NULL;
}

static unsigned count_in_log(const char *phrase)
{
    unsigned count = 0;

    for (const char *text = log_text(); (text = strstr(text, phrase)); text++)
        count++;
    return count;
}

TEST(threads_share_devices_while_instances_come_and_go)
{
    set_variable("SHADERMEND_LOG", "info");
    set_variable("SHADERMEND_DUMP", in_home("dump"));
    assert_true(runner_open_instance(&runner, &options));
    for (size_t i = 0; i < DEVICES; i++) {
        shared[i] = runner;
        shared[i].instance = VK_NULL_HANDLE;
        shared[i].messenger = VK_NULL_HANDLE;
    }

    run_workers(share_devices);
    for (size_t i = 0; i < DEVICES; i++)
        runner_close(&shared[i]);
    assert_int_equal(count_in_log("mended by float-negate-bits"), THREADS * ROUNDS * 2);
}

/* The override has no default, so a pipeline without a value shows that the source is still there.
 */
static void *use_wgsl(void *data)
{
    enum { MODULES = 8 };
    static const char source[] = COMPUTE("override factor: f32;", "data[0] *= factor;");
    struct worker *worker = data;
    VkShaderModuleCreateInfo code = *module_info(padded(source));
    VkComputePipelineCreateInfo info = compute_info(NULL, (uint64_t)layouts[0]);
    VkShaderModule modules[MODULES] = {0};
    VkPipeline pipeline;

    pthread_barrier_wait(&all_threads);
    worker->done = true;
    for (size_t i = 0; i < MODULES; i++)
        worker->done &= vkCreateShaderModule(runner.device, &code, NULL, &modules[i]) == VK_SUCCESS;
    for (size_t i = 0; i < MODULES && worker->done; i++) {
        info.stage.module = modules[i];
        info.stage.pSpecializationInfo = i ? NULL : specialization(0, &(float){2});
        worker->done =
            vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) ==
            (i ? VK_ERROR_INVALID_SHADER_NV : VK_SUCCESS);
        vkDestroyPipeline(runner.device, pipeline, NULL);
        vkDestroyShaderModule(runner.device, modules[i], NULL);
    }
    return NULL;
}

TEST(threads_share_the_sources_of_a_device)
{
    assert_true(runner_open(
        &runner,
        &(struct runner_options){.device_extensions = {VK_SHADERMEND_WGSL_EXTENSION_NAME}}));
    layouts[0] = make_layout(&runner);
    run_workers(use_wgsl);
}

static VkShaderModule shared_module;

/* Layouts come and go while the other threads' pipelines look theirs up. */
static void *specialize(void *data)
{
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                  VK_SHADER_STAGE_COMPUTE_BIT};
    struct worker *worker = data;
    uint32_t width = worker->index + 1;
    VkDescriptorSetLayout set;
    VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = 1, .pBindings = &binding};
    VkPipelineLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = 1, .pSetLayouts = &set};
    VkComputePipelineCreateInfo info = compute_info(NULL, 0);
    VkDevice device = runner.device;
    VkPipeline pipeline;

    info.stage.module = shared_module;
    info.stage.pSpecializationInfo = &(VkSpecializationInfo){
        1, &(VkSpecializationMapEntry){.size = sizeof width}, sizeof width, &width};
    pthread_barrier_wait(&all_threads);
    for (unsigned round = 0; round < ROUNDS; round++) {
        if (vkCreateDescriptorSetLayout(device, &set_info, NULL, &set) ||
            vkCreatePipelineLayout(device, &layout_info, NULL, &info.layout) ||
            vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline))
            return NULL;
        vkDestroyDescriptorSetLayout(device, set, NULL);
        vkDestroyPipelineLayout(device, info.layout, NULL);
        vkDestroyPipeline(device, pipeline, NULL);
    }
    worker->done = true;
    return NULL;
}

TEST(threads_share_a_module_that_is_mended_for_each_stage)
{
    set_variable("SHADERMEND_LOG", "info");
    set_variable("SHADERMEND_PASSES", "freeze-spec-constants,clamp-array-index");
    use_rules("{\"id\": \"a\", \"match\": {\"workgroup_size\": \"3x2\"},"
              " \"subgroups\": {\"varying\": true}}");
    assert_true(runner_open(&runner, &(struct runner_options){0}));
    assert_int_equal(
        vkCreateShaderModule(runner.device, module_info(sized_comp), NULL, &shared_module), 0);
    run_workers(specialize);
    vkDestroyShaderModule(runner.device, shared_module, NULL);
    assert_int_equal(count_in_log("mended by freeze-spec-constants"), THREADS * ROUNDS);
    assert_int_equal(count_in_log("stage gets subgroups"), ROUNDS);
}

static void *ask_for_features(void *data)
{
    VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
    struct worker *worker = data;

    pthread_barrier_wait(&all_threads);
    vkGetPhysicalDeviceFeatures2(runner.physical_device, &features);
    worker->done = v11.storageInputOutput16;
    return NULL;
}

/* The runner would ask for the features, and so have the plan made. */
static void open_without_plan(const char *layer)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application, .enabledLayerCount = !!layer,
                                 .ppEnabledLayerNames = &layer};

    assert_int_equal(vkCreateInstance(&info, NULL, &runner.instance), VK_SUCCESS);
    vkEnumeratePhysicalDevices(runner.instance, &(uint32_t){1}, &runner.physical_device);
}

TEST(threads_race_to_make_the_plan)
{
    open_without_plan(NULL);
    run_workers(ask_for_features);
}

static void *ask_for_int64(void *features)
{
    vkGetPhysicalDeviceFeatures(runner.physical_device, features);
    return NULL;
}

static VkPhysicalDeviceFeatures seen_by_other_thread;
static int join_error = -1;

/* The deadline only turns a deadlock into a failure. */
static void wait_for_other_thread(void)
{
    pthread_t thread;

    recorder.on_list_extensions = NULL;
    pthread_create(&thread, NULL, ask_for_int64, &seen_by_other_thread);
    join_error = pthread_timedjoin_np(thread, NULL, &(struct timespec){time(NULL) + 30});
}

TEST(a_layer_below_may_wait_for_a_thread_that_calls_the_top_of_the_chain)
{
    VkPhysicalDeviceFeatures seen;

    use_rules("{\"id\": \"a\", \"hide\": [\"shaderInt64\"]}");
    open_without_plan(RECORDER_LAYER);
    recorder.on_list_extensions = wait_for_other_thread;
    ask_for_int64(&seen);
    assert_int_equal(join_error, 0);
    assert_true(seen.robustBufferAccess && seen_by_other_thread.robustBufferAccess);
    assert_false(seen.shaderInt64 || seen_by_other_thread.shaderInt64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(threads_share_devices_while_instances_come_and_go),
        LAYER_TEST(threads_share_the_sources_of_a_device),
        LAYER_TEST(threads_share_a_module_that_is_mended_for_each_stage),
        LAYER_TEST(threads_race_to_make_the_plan),
        LAYER_TEST(a_layer_below_may_wait_for_a_thread_that_calls_the_top_of_the_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
