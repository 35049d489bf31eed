/* Above and below the layers that players and developers run. Where no variable switches them on,
 * the loader stacks them in the order in which the program names them. */
#include "tests/layer/fixture.h"

#include <string.h>

static bool is_installed(const char *name)
{
    VkLayerProperties layers[64];
    uint32_t count = COUNT_OF(layers);

    vkEnumerateInstanceLayerProperties(&count, layers);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(layers[i].layerName, name) == 0)
            return true;
    }
    return false;
}

static void assert_works_as(const char *upper, const char *lower)
{
    float value = 2;
    struct runner_dispatch dispatch = {
        {negate_comp.words, negate_comp.size},
        {&(struct runner_binding){.bytes = &value, .size = sizeof value}, 1},
    };

    recorder.shader_count = 0;
    assert_true(
        runner_open(&runner, &(struct runner_options){.layers = {upper, lower, RECORDER_LAYER}}));
    assert_true(runner.features.v11.storageInputOutput16);
    assert_true(runner_dispatch(&runner, &dispatch));
    assert_true(value == -2);
    assert_mended(1);
    close_runner();
    assert_string_equal(log_text(), "");
}

static void assert_stacks_with(const char *name)
{
    if (!is_installed(name)) {
        print_message("skipped: %s is not installed\n", name);
        skip();
    }
    set_variable("SHADERMEND", NULL);
    assert_works_as(TEST_LAYER, name);
    assert_works_as(name, TEST_LAYER);
}

TEST(validation)
{
    assert_stacks_with(TEST_VALIDATION_LAYER);
}

TEST(device_select)
{
    assert_stacks_with("VK_LAYER_MESA_device_select");
}

TEST(mangohud)
{
    assert_stacks_with("VK_LAYER_MANGOHUD_overlay");
}

TEST(gfxreconstruct)
{
    set_variable("GFXRECON_CAPTURE_FILE", in_home("capture.gfxr"));
    set_variable("GFXRECON_LOG_LEVEL", "error");
    assert_stacks_with("VK_LAYER_LUNARG_gfxreconstruct");
}

static unsigned questions;

static void ask_the_top_of_the_chain(void)
{
    vkGetPhysicalDeviceFeatures(runner.physical_device, &(VkPhysicalDeviceFeatures){0});
    questions++;
}

TEST(a_layer_below_may_call_through_the_loader)
{
    recorder.on_list_extensions = ask_the_top_of_the_chain;
    open_instance(NULL);
    assert_true(questions > 0);
    assert_true(runner.features.v11.storageInputOutput16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(validation),
        LAYER_TEST(device_select),
        LAYER_TEST(mangohud),
        LAYER_TEST(gfxreconstruct),
        LAYER_TEST(a_layer_below_may_call_through_the_loader),
    };
    struct arena arena = {0};

    /* The system's layers serve both stacks. */
    if (test_on_current_stack())
        os_set_variable("XDG_DATA_DIRS",
                        test_format(&arena, "%s:/usr/share", os_variable("XDG_DATA_DIRS")));
    arena_free(&arena);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
