/* The Vulkan runner, under the validation layer. */
#include "tests/support/support.h"
#include "tests/unit.h"
#include "vk/runner/runner.h"

#include "resources.comp.h"
#include "texture.frag.h"
#include "texture.vert.h"

static struct runner runner;

static void open_runner(uint32_t api_version)
{
    struct runner_options options = {api_version, .layers = {TEST_VALIDATION_LAYER}};
    assert_true(runner_open(&runner, &options));
}

TEST(dispatch_binds_sets_ranges_and_constants)
{
    uint32_t specialized = 1000, pushed = 200, uniform[4] = {30}, out[68] = {0};
    VkSpecializationInfo specialization = {1, &(VkSpecializationMapEntry){7, 0, 4}, 4,
                                           &specialized};
    const struct runner_binding bindings[] = {
        {0, 3, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, uniform, sizeof uniform},
        {2, 0, .bytes = out, .size = sizeof out, .offset = 256, .range = 12},
    };
    struct runner_dispatch dispatch = {
        {resources_comp, sizeof resources_comp, .specialization = &specialization},
        {bindings, COUNT_OF(bindings), &pushed, sizeof pushed},
        .groups = {2},
    };

    open_runner(0);
    assert_true(runner_dispatch(&runner, &dispatch));
    assert_memory_equal(&out[63], ((uint32_t[]){0, 1233, 1233, 0}), 16);
    runner_close(&runner);
    assert_int_equal(runner.validation_messages, 0);
}

TEST(draw_samples_levels_and_layers_and_writes_depth)
{
    float texels[10] = {[8] = 5, [9] = 6}, colors[2] = {0}, depths[2] = {1, 1};
    struct runner_image texture = {.format = VK_FORMAT_R32_SFLOAT,
                                   .width = 2,
                                   .height = 2,
                                   .layers = 2,
                                   .levels = 2,
                                   .shape = RUNNER_2D_ARRAY,
                                   .texels = texels,
                                   .texel_size = 4};
    struct runner_image color = {VK_FORMAT_R32_SFLOAT, 2, 1, .texels = colors, .texel_size = 4};
    struct runner_image depth = {VK_FORMAT_D32_SFLOAT, 2, 1, .texels = depths, .texel_size = 4};
    VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = 1};
    const struct runner_binding bindings[] = {
        {0, 0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .image = &texture},
        {0, 1, .sampler = &sampler},
    };
    struct runner_draw draw = {
        {{texture_vert, sizeof texture_vert, .stage = VK_SHADER_STAGE_VERTEX_BIT},
         {texture_frag, sizeof texture_frag, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}},
        {bindings, COUNT_OF(bindings)},
        .colors = {&color},
        .depth = &depth,
    };

    open_runner(VK_API_VERSION_1_0);
    assert_true(runner_draw(&runner, &draw));
    assert_memory_equal(colors, ((float[]){5, 6}), sizeof colors);
    assert_memory_equal(depths, ((float[]){0.25f, 0.25f}), sizeof depths);
    runner_close(&runner);
    assert_int_equal(runner.validation_messages, 0);
}

TEST(validation_messages_are_counted)
{
    VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = 0x80};
    VkFence fence = VK_NULL_HANDLE;

    open_runner(0);
    vkCreateFence(runner.device, &info, NULL, &fence);
    vkDestroyFence(runner.device, fence, NULL);
    runner_close(&runner);
    assert_int_not_equal(runner.validation_messages, 0);
}

TEST(the_first_failure_sticks_until_release)
{
    struct runner_dispatch dispatch = {
        {resources_comp, sizeof resources_comp},
        {&(struct runner_binding){.set = RUNNER_SET_LIMIT, .size = 4}, 1}};

    open_runner(0);
    assert_false(runner_dispatch(&runner, &dispatch));
    assert_false(runner_begin(&runner));
    assert_string_equal(runner.failed_step, "RUNNER_SET_LIMIT");
    runner_release(&runner);
    assert_true(runner_begin(&runner));
    runner_close(&runner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dispatch_binds_sets_ranges_and_constants),
        cmocka_unit_test(draw_samples_levels_and_layers_and_writes_depth),
        cmocka_unit_test(validation_messages_are_counted),
        cmocka_unit_test(the_first_failure_sticks_until_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
