/* Instances and devices: the switches, emulation, hiding, and staying out of the way. */
#include "tests/layer/fixture.h"
#include "vk/chain.h"
#include "vk/name_list.h"

#include <stdio.h>
#include <string.h>

#define OUR_EXTENSION "VK_SHADERMEND_wgsl"

static bool mends(void)
{
    open_on_recorder();
    recorder.shader_count = 0;
    runner_create_stage(&runner, &(struct runner_shader){negate_comp.words, negate_comp.size});
    close_runner();
    assert_int_equal(recorder.shader_count, 1);
    return !recorder.shaders[0].negates;
}

static VkResult create_device(const void *chain, const char *extension)
{
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo *info = READ_ONLY(
        VkDeviceCreateInfo, VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, chain, .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue, .enabledExtensionCount = extension != NULL,
        .ppEnabledExtensionNames = read_only(&extension, sizeof extension));
    VkDevice device;
    VkResult result = vkCreateDevice(runner.physical_device, info, NULL, &device);

    if (result == VK_SUCCESS)
        vkDestroyDevice(device, NULL);
    return result;
}

static void read_features(void *chain)
{
    vkGetPhysicalDeviceFeatures2(
        runner.physical_device,
        &(VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, chain});
}

/* --- Switches --- */

TEST(either_variable_turns_the_layer_on_and_the_off_switch_wins)
{
    static const char *const switches[][2] = {{"SHADERMEND", "1"},
                                              {"VK_INSTANCE_LAYERS", TEST_LAYER}};

    set_variable("SHADERMEND", NULL);
    assert_false(mends());
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        set_variable(switches[i][0], switches[i][1]);
        assert_true(mends());
        set_variable("SHADERMEND_DISABLE", "1");
        assert_false(mends());
        set_variable("SHADERMEND_DISABLE", "");
        assert_false(mends());
        set_variable("SHADERMEND_DISABLE", NULL);
        set_variable(switches[i][0], NULL);
    }
}

static void assert_without_our_extension(const VkDeviceCreateInfo *info)
{
    assert_false(
        name_list_has(info->ppEnabledExtensionNames, info->enabledExtensionCount, OUR_EXTENSION));
}

TEST(the_layers_extension_stops_at_the_layer)
{
    open_instance(NULL);
    recorder.on_device = assert_without_our_extension;
    assert_true(runner_has_extension(&runner, TEST_LAYER, OUR_EXTENSION));
    assert_int_equal(create_device(NULL, OUR_EXTENSION), VK_SUCCESS);
}

TEST(a_disabled_layer_refuses_its_extension)
{
    set_variable("SHADERMEND_DISABLE", "1");
    assert_true(runner_open_instance(&runner, &(struct runner_options){.layers = {TEST_LAYER}}));
    assert_false(runner_has_extension(&runner, TEST_LAYER, OUR_EXTENSION));
    assert_false(runner_has_extension(&runner, NULL, OUR_EXTENSION));
    assert_true(runner_has_extension(&runner, NULL, VK_KHR_16BIT_STORAGE_EXTENSION_NAME));
    assert_int_equal(create_device(NULL, OUR_EXTENSION), VK_ERROR_EXTENSION_NOT_PRESENT);
}

/* --- Staying out of the way --- */

static PFN_vkVoidFunction function_named(const char *name)
{
    return vkGetDeviceProcAddr(runner.device, name);
}

TEST(an_empty_plan_hooks_no_shader_call)
{
    static const char *const calls[] = {"vkCreateShaderModule",      "vkCreateComputePipelines",
                                        "vkCreateGraphicsPipelines", "vkCreateShadersEXT",
                                        "vkGetPipelineKeyKHR",       "vkGetShaderBinaryDataEXT"};

    open_on_recorder();
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_true(function_named(calls[i]) != recorder_hook(calls[i]));
    close_runner();

    use_empty_plan();
    open_on_recorder();
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_true(function_named(calls[i]) == recorder_hook(calls[i]));
}

TEST(work_goes_straight_to_the_next_layer)
{
    static const char *const names[] = {"vkCmdDraw", "vkCmdDispatch", "vkQueueSubmit"};

    open_on_recorder();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(function_named(names[i]) == recorder_get_next(runner.device, names[i]));
}

TEST(a_command_that_is_not_enabled_has_no_function)
{
    assert_true(runner_open(&runner, &(struct runner_options){0}));
    assert_true(!function_named("vkCreateRayTracingPipelinesKHR"));
    assert_true(!function_named("vkCreateShadersEXT"));
    assert_true(!function_named("vkGetPipelineKeyKHR"));
    assert_true(!function_named("vkGetPhysicalDeviceFeatures"));
}

/* --- Vulkan 1.0 --- */

static unsigned added_extensions;

static void count_added_extensions(const VkInstanceCreateInfo *info)
{
    added_extensions = name_list_has(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                     VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
}

TEST(a_vulkan_1_0_instance_still_tells_its_driver)
{
    open_instance(NULL);
    char rule[512];
    snprintf(rule, sizeof rule,
             "{\"id\": \"r\", \"match\": {\"driver_info\": \"%s\"}, \"passes\": "
             "[\"float-negate-bits\"]}",
             runner.properties12.driverInfo);
    close_runner();

    set_variable("SHADERMEND_PASSES", NULL);
    use_rules(rule);
    recorder.on_instance = count_added_extensions;
    open_on_driver(&(struct runner_options){VK_API_VERSION_1_0});
    assert_int_equal(added_extensions, 1);
    runner_create_stage(&runner, &(struct runner_shader){negate_comp.words, negate_comp.size});
    assert_mended(1);
    close_runner();

    open_instance(&(struct runner_options){VK_API_VERSION_1_1});
    assert_int_equal(added_extensions, 0);
}

/* --- Features that passes need --- */

/* The validation layer speaks if the module has the capability and the device lacks the feature. */
TEST(a_needed_feature_is_enabled_at_every_version)
{
    set_variable("SHADERMEND_PASSES", "kill-to-demote");
    for (uint32_t minor = 0; minor <= 3; minor++) {
        recorder.shader_count = 0;
        open_instance(&(struct runner_options){VK_MAKE_API_VERSION(0, 1, minor, 0)});
        runner.features.v13.shaderDemoteToHelperInvocation = VK_FALSE;
        assert_true(runner_open_device(&runner));
        runner_create_stage(&runner,
                            &(struct runner_shader){discard_frag.words, discard_frag.size});
        close_runner();
        assert_int_equal(recorder.shader_count, 1);
        assert_false(recorder.shaders[0].kills);
    }
    assert_int_equal(log_line_count(), 0);
}

TEST(a_pass_whose_feature_is_out_of_reach_is_left_out_alone)
{
    const void *fixed =
        READ_ONLY(struct one_feature,
                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES);

    set_variable("SHADERMEND_PASSES", "kill-to-demote,float-negate-bits");
    assert_true(runner_open(
        &runner, &(struct runner_options){VK_API_VERSION_1_1, .layers = {RECORDER_LAYER},
                                          .device_next = (void *)unknown_structure(fixed)}));
    runner_create_stage(&runner, &(struct runner_shader){discard_frag.words, discard_frag.size});
    runner_create_stage(&runner, &(struct runner_shader){negate_comp.words, negate_comp.size});
    assert_mended(2);
    assert_true(recorder.shaders[0].kills);
    assert_non_null(strstr(log_text(), "cannot enable shaderDemoteToHelperInvocation"));
}

static void assert_has_float_controls(const VkDeviceCreateInfo *info)
{
    assert_true(name_list_has(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                              VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME));
}

TEST(a_needed_extension_is_enabled)
{
    set_variable("SHADERMEND_PASSES", "add-float-controls=rte32");
    recorder.on_device = assert_has_float_controls;
    open_on_driver(&(struct runner_options){VK_API_VERSION_1_1});
    runner_create_stage(&runner, &(struct runner_shader){double_comp.words, double_comp.size});
    assert_true(recorder.shaders[0].size > double_comp.size);
}

/* --- Emulation --- */

static VkPhysicalDevice16BitStorageFeatures half_io_request(void)
{
    return (VkPhysicalDevice16BitStorageFeatures){
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
        .storageBuffer16BitAccess = VK_TRUE, .storageInputOutput16 = VK_TRUE};
}

static void assert_half_io_withheld(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDevice16BitStorageFeatures *own =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES);
    const VkPhysicalDeviceVulkan11Features *gathered =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);

    assert_true(own ? own->storageBuffer16BitAccess : gathered->storageBuffer16BitAccess);
    assert_false(own ? own->storageInputOutput16 : gathered->storageInputOutput16);
}

TEST(half_io_is_reported_and_withheld_in_both_structures)
{
    VkPhysicalDevice16BitStorageFeatures own = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};

    open_instance(NULL);
    read_features(&own);
    assert_true(own.storageInputOutput16);
    assert_true(runner.features.v11.storageInputOutput16);

    recorder.on_device = assert_half_io_withheld;
    runner.features.v11.pNext = NULL;
    assert_int_equal(create_device(read_only(&own, sizeof own), NULL), VK_SUCCESS);
    assert_int_equal(
        create_device(read_only(&runner.features.v11, sizeof runner.features.v11), NULL),
        VK_SUCCESS);
}

TEST(half_io_is_not_reported_where_it_could_not_be_enabled)
{
    VkPhysicalDevice16BitStorageFeatures own = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};

    recorder.is_driver = recorder.is_vulkan_1_0 = true;
    open_instance(NULL);
    read_features(&own);
    assert_false(own.storageInputOutput16);
}

TEST(behind_an_unknown_structure_a_feature_is_cleared_in_place_and_restored)
{
    VkPhysicalDevice16BitStorageFeatures request = half_io_request();

    recorder.is_driver = true;
    recorder.on_device = assert_half_io_withheld;
    open_instance(NULL);
    assert_int_equal(create_device(unknown_structure(&request), NULL), VK_SUCCESS);
    assert_true(request.storageInputOutput16);
    assert_int_equal(log_line_count(), 0);
}

TEST(out_of_reach_in_read_only_memory_it_is_left_to_the_driver)
{
    VkPhysicalDevice16BitStorageFeatures request = half_io_request();

    assert_true(runner_open_instance(&runner, &(struct runner_options){0}));
    assert_int_equal(create_device(unknown_structure(read_only(&request, sizeof request)), NULL),
                     VK_ERROR_FEATURE_NOT_PRESENT);
    assert_non_null(strstr(log_text(), "read-only"));
}

TEST(half_io_draws_though_its_pass_is_skipped)
{
    float pushed = 1.5f, color = 0;
    struct runner_draw draw = {
        {{half_vert.words, half_vert.size, .stage = VK_SHADER_STAGE_VERTEX_BIT},
         {half_frag.words, half_frag.size, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}},
        {.push_constants = &pushed, sizeof pushed},
        .colors = {&(struct runner_image){VK_FORMAT_R32_SFLOAT, 1, 1, .texels = &color,
                                          .texel_size = sizeof color}},
    };

    set_variable("SHADERMEND_SKIP", "f16-io");
    open_on_driver(NULL);
    assert_true(runner_draw(&runner, &draw));
    assert_true(color == 1.5f);
    assert_int_equal(recorder.shader_count, 2);
    assert_false(recorder.shaders[0].has_half_io || recorder.shaders[1].has_half_io);
}

static void refuse_listing(void)
{
    fail_msg("the extensions are asked for again");
}

TEST(the_drivers_extensions_are_listed_as_they_are_without_asking_again)
{
    static VkExtensionProperties drivers[512], seen[512];
    uint32_t driver_count = COUNT_OF(drivers), count = COUNT_OF(seen);

    set_variable("SHADERMEND_DISABLE", "1");
    assert_true(runner_open_instance(&runner, &(struct runner_options){0}));
    vkEnumerateDeviceExtensionProperties(runner.physical_device, NULL, &driver_count, drivers);
    close_runner();

    set_variable("SHADERMEND_DISABLE", NULL);
    open_instance(NULL);
    recorder.on_list_extensions = refuse_listing;
    assert_int_equal(
        vkEnumerateDeviceExtensionProperties(runner.physical_device, NULL, &count, seen),
        VK_SUCCESS);
    assert_int_equal(count, driver_count + runner_has_extension(&runner, NULL, OUR_EXTENSION));
    for (uint32_t i = 0; i < driver_count; i++) {
        assert_string_equal(seen[i].extensionName, drivers[i].extensionName);
        assert_int_equal(seen[i].specVersion, drivers[i].specVersion);
    }
}

/* --- Hiding --- */

TEST(a_hidden_extension_is_unlisted_featureless_and_refused)
{
    static const char hidden[] = VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME;
    struct one_feature feature = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
    uint32_t all, visible;

    open_instance(NULL);
    vkEnumerateDeviceExtensionProperties(runner.physical_device, NULL, &all, NULL);
    read_features(&feature);
    assert_true(feature.value);
    close_runner();

    use_rules("{\"id\": \"r\", \"hide\": [\"VK_EXT_graphics_pipeline_library\"]}");
    open_instance(NULL);
    vkEnumerateDeviceExtensionProperties(runner.physical_device, NULL, &visible, NULL);
    assert_int_equal(visible, all - 1);
    assert_false(runner_has_extension(&runner, NULL, hidden));
    read_features(&feature);
    assert_false(feature.value);
    assert_int_equal(create_device(NULL, hidden), VK_ERROR_EXTENSION_NOT_PRESENT);
    assert_int_equal(create_device(NULL, VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME), VK_SUCCESS);
}

TEST(a_short_list_of_extensions_is_incomplete)
{
    VkExtensionProperties extensions[3] = {0};
    uint32_t count = 2;

    use_rules("{\"id\": \"r\", \"hide\": [\"VK_KHR_16bit_storage\"]}");
    open_instance(NULL);
    assert_int_equal(
        vkEnumerateDeviceExtensionProperties(runner.physical_device, NULL, &count, extensions),
        VK_INCOMPLETE);
    assert_int_equal(count, 2);
    assert_true(*extensions[1].extensionName && !*extensions[2].extensionName);

    /* Vulkan 1.1 has these features without the extension. */
    VkPhysicalDevice16BitStorageFeatures core = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
    read_features(&core);
    assert_true(core.storageBuffer16BitAccess);
}

TEST(a_hidden_feature_is_false_everywhere_and_refused)
{
    VkPhysicalDeviceShaderFloat16Int8Features own = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
    VkPhysicalDeviceFeatures core;

    use_rules("{\"id\": \"r\", \"hide\": [\"shaderInt8\", \"shaderInt64\"]}");
    open_instance(NULL);
    read_features(&own);
    vkGetPhysicalDeviceFeatures(runner.physical_device, &core);
    assert_true(own.shaderFloat16 && core.shaderInt16);
    assert_false(own.shaderInt8 || runner.features.v12.shaderInt8);
    assert_false(core.shaderInt64 || runner.features.core.features.shaderInt64);
    assert_int_equal(create_device(&own, NULL), VK_SUCCESS);

    own.shaderInt8 = VK_TRUE;
    assert_int_equal(create_device(&own, NULL), VK_ERROR_FEATURE_NOT_PRESENT);
    runner.features.core.features.shaderInt64 = VK_TRUE;
    assert_false(runner_open_device(&runner));
    assert_int_equal(runner.result, VK_ERROR_FEATURE_NOT_PRESENT);
    assert_non_null(strstr(log_text(), "hides the feature shaderInt64"));
}

TEST(what_depends_on_a_hidden_extension_goes_with_it)
{
    /* By way of VK_KHR_create_renderpass2. Vulkan 1.1 has the hidden one in core. */
    static const char dependent[] = VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME;
    struct one_feature library = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};

    use_rules("{\"id\": \"r\", \"hide\": [\"VK_KHR_maintenance2\", \"VK_KHR_pipeline_library\"]}");
    open_instance(&(struct runner_options){VK_API_VERSION_1_0});
    assert_false(runner_has_extension(&runner, NULL, dependent));
    assert_int_equal(create_device(NULL, dependent), VK_ERROR_EXTENSION_NOT_PRESENT);
    close_runner();

    open_instance(&(struct runner_options){VK_API_VERSION_1_1});
    assert_true(runner_has_extension(&runner, NULL, dependent));
    assert_false(
        runner_has_extension(&runner, NULL, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME));
    read_features(&library);
    assert_false(library.value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(either_variable_turns_the_layer_on_and_the_off_switch_wins),
        LAYER_TEST(the_layers_extension_stops_at_the_layer),
        LAYER_TEST(a_disabled_layer_refuses_its_extension),
        LAYER_TEST(an_empty_plan_hooks_no_shader_call),
        LAYER_TEST(work_goes_straight_to_the_next_layer),
        LAYER_TEST(a_command_that_is_not_enabled_has_no_function),
        LAYER_TEST(a_vulkan_1_0_instance_still_tells_its_driver),
        LAYER_TEST(a_needed_feature_is_enabled_at_every_version),
        LAYER_TEST(a_pass_whose_feature_is_out_of_reach_is_left_out_alone),
        LAYER_TEST(a_needed_extension_is_enabled),
        LAYER_TEST(half_io_is_not_reported_where_it_could_not_be_enabled),
        LAYER_TEST(half_io_is_reported_and_withheld_in_both_structures),
        LAYER_TEST(behind_an_unknown_structure_a_feature_is_cleared_in_place_and_restored),
        LAYER_TEST(out_of_reach_in_read_only_memory_it_is_left_to_the_driver),
        LAYER_TEST(half_io_draws_though_its_pass_is_skipped),
        LAYER_TEST(the_drivers_extensions_are_listed_as_they_are_without_asking_again),
        LAYER_TEST(a_hidden_extension_is_unlisted_featureless_and_refused),
        LAYER_TEST(a_short_list_of_extensions_is_incomplete),
        LAYER_TEST(a_hidden_feature_is_false_everywhere_and_refused),
        LAYER_TEST(what_depends_on_a_hidden_extension_goes_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
