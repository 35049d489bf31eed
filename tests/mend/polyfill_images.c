/* polyfill_images SHADER.spv [VERTEX.spv]: runs a compute shader, or draws one pixel, with images
 * of several kinds, and prints the four floats at binding 0. All filters are the nearest.
 *
 *   1  combined: 1 2 / 3 4, and 50 as its second level    4  storage: 7 8
 *   2  sampled: the layers 10 20 and 30 40                5  combined, comparing by <: 0.25 0.75
 *   3  a sampler                                          6  combined: those of 1 and of 4 */
#include "tests/support/support.h"
#include "vk/runner/runner.h"

#include <stdio.h>

static struct runner_shader read_shader(struct arena *arena, const char *path,
                                        VkShaderStageFlagBits stage)
{
    struct os_file code = test_read_file(arena, path);
    return (struct runner_shader){code.bytes, code.size, .stage = stage};
}

static bool run(struct runner *runner, struct arena *arena, char **paths,
                struct runner_resources resources)
{
    struct runner_image color = {VK_FORMAT_R32_SFLOAT, 1, 1};

    if (!paths[1])
        return runner_dispatch(
            runner, &(struct runner_dispatch){
                        read_shader(arena, paths[0], VK_SHADER_STAGE_COMPUTE_BIT), resources});
    struct runner_draw draw = {{read_shader(arena, paths[1], VK_SHADER_STAGE_VERTEX_BIT),
                                read_shader(arena, paths[0], VK_SHADER_STAGE_FRAGMENT_BIT)},
                               resources,
                               {&color}};
    return runner_draw(runner, &draw);
}

int main(int argc, char **argv)
{
    static struct runner runner;
    const VkDescriptorType combined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = 1};
    const VkSamplerCreateInfo less = {nearest.sType, .compareEnable = true,
                                      .compareOp = VK_COMPARE_OP_LESS};
    const VkFormat r32 = VK_FORMAT_R32_SFLOAT;
    struct runner_image images[] = {
        {r32, 2, 2, .levels = 2, .texels = (float[]){1, 2, 3, 4, 50}, 4},
        {r32, 2, 1, .layers = 2, .shape = RUNNER_2D_ARRAY, .texels = (float[]){10, 20, 30, 40}, 4},
        {r32, 2, 1, .texels = (float[]){7, 8}, 4},
        {VK_FORMAT_D32_SFLOAT, 2, 1, .texels = (float[]){0.25f, 0.75f}, 4},
    };
    VkDescriptorImageInfo pair[2];
    float results[4] = {0};
    const struct runner_binding bindings[] = {
        {.binding = 1, .type = combined, .image = &images[0], .sampler = &nearest},
        {.binding = 4, .type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = &images[2]},
        {.binding = 0, .bytes = results, .size = sizeof results},
        {.binding = 2, .type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .image = &images[1]},
        {.binding = 3, .sampler = &nearest},
        {.binding = 5, .type = combined, .image = &images[3], .sampler = &less},
        {.binding = 6, .type = combined, .count = 2, .descriptors = pair},
    };
    struct arena arena = {0};

    if (argc != 2 && argc != 3)
        test_fail("usage: polyfill_images SHADER.spv [VERTEX.spv]");
    if (!runner_open(&runner, &(struct runner_options){0}))
        test_fail("%s fails", runner.failed_step);

    /* Binding the first two images gives them the views that the array needs. */
    runner_begin(&runner);
    runner_bind(&runner, VK_PIPELINE_BIND_POINT_COMPUTE, &(struct runner_resources){bindings, 2});
    runner_finish(&runner);
    for (size_t i = 0; i < COUNT_OF(pair); i++)
        pair[i] = (VkDescriptorImageInfo){runner_create_sampler(&runner, &nearest),
                                          bindings[i].image->view, VK_IMAGE_LAYOUT_GENERAL};

    if (!run(&runner, &arena, argv + 1, (struct runner_resources){bindings, COUNT_OF(bindings)}))
        test_fail("%s fails", runner.failed_step);
    printf("%g %g %g %g\n", results[0], results[1], results[2], results[3]);
    runner_close(&runner);
    arena_free(&arena);
    return runner.validation_messages != 0;
}
