/* sample_images SHADER.spv: runs a compute shader and prints the two floats at binding 0.
 *
 * Bindings 1 and 2 are combined image samplers of two texels each: 10 and 20 with the nearest
 * filter, and 100 and 200 with the linear one. */
#include "tests/support/support.h"
#include "vk/runner/runner.h"

#include <stdio.h>

static struct runner_image image_of(float texels[2])
{
    return (struct runner_image){VK_FORMAT_R32_SFLOAT, 2, 1, .texels = texels,
                                 .texel_size = sizeof *texels};
}

int main(int argc, char **argv)
{
    static struct runner runner;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    const VkSamplerCreateInfo linear = {nearest.sType, .magFilter = VK_FILTER_LINEAR};
    struct runner_image first = image_of((float[]){10, 20}), second = image_of((float[]){100, 200});
    float results[2] = {0};
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = results, .size = sizeof results},
        {.binding = 1, .type = type, .image = &first, .sampler = &nearest},
        {.binding = 2, .type = type, .image = &second, .sampler = &linear},
    };
    struct arena arena = {0};

    if (argc != 2)
        test_fail("usage: sample_images SHADER.spv");
    struct os_file code = test_read_file(&arena, argv[1]);
    struct runner_dispatch dispatch = {{code.bytes, code.size}, {bindings, COUNT_OF(bindings)}};

    if (!runner_open(&runner, &(struct runner_options){0}) || !runner_dispatch(&runner, &dispatch))
        test_fail("%s fails", runner.failed_step);
    printf("%g %g\n", results[0], results[1]);
    runner_close(&runner);
    arena_free(&arena);
    return runner.validation_messages != 0;
}
