/* Times VkFFT's transforms on a device with the layer, beside one without. */
#define VKFFT_BACKEND 0
#include "tests/benchmark/submissions.h"
#include "tests/support/support.h"

#include <glslang/Public/resource_limits_c.h>

#include <vkFFT.h>

enum { POINTS = 1024, SOFTWARE_BATCHES = 128, GPU_BATCHES = 8192 };

struct side {
    struct runner runner;
    VkFFTApplication fft;
    VkCommandPool pool;
    VkFence fence;
    VkBuffer buffer;
    uint64_t size;
};

static void plan(struct side *side)
{
    struct runner *runner = &side->runner;
    uint64_t batches = submission_repeats(runner) > 1 ? GPU_BATCHES : SOFTWARE_BATCHES;

    side->size = batches * POINTS * 2 * sizeof(float);
    struct runner_buffer buffer =
        runner_create_buffer(runner, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, NULL, side->size);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = runner->queue_family};
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!RUNNER_CALL(runner, vkCreateCommandPool, runner->device, &pool, NULL, &side->pool) ||
        !RUNNER_CALL(runner, vkCreateFence, runner->device, &fence, NULL, &side->fence))
        test_fail("%s gave %d", runner->failed_step, runner->result);

    side->buffer = buffer.buffer;
    for (size_t i = 0; i < side->size / sizeof(float); i++)
        ((float *)buffer.mapped)[i] = (float)(i * 37 % 101) / 50 - 1;
    VkFFTConfiguration configuration = {
        .FFTdim = 1,
        .size = {POINTS, 1, 1},
        .numberBatches = batches,
        .normalize = 1,
        .physicalDevice = &runner->physical_device,
        .device = &runner->device,
        .queue = &runner->queue,
        .commandPool = &side->pool,
        .fence = &side->fence,
        .isCompilerInitialized = 1,
        .buffer = &side->buffer,
        .bufferSize = &side->size,
    };
    if (initializeVkFFT(&side->fft, configuration))
        test_fail("VkFFT made no plan");
}

/* There and back, so that the numbers stay in range however often it runs. */
static struct submission record(struct side *side, const char *layer)
{
    VkFFTLaunchParams launch = {.commandBuffer = &side->runner.commands};

    submissions_open(&side->runner, (struct runner_options){.layers = {layer}});
    plan(side);
    runner_begin(&side->runner);
    for (unsigned i = 0; i < submission_repeats(&side->runner); i++) {
        if (VkFFTAppend(&side->fft, -1, &launch) || VkFFTAppend(&side->fft, 1, &launch))
            test_fail("VkFFT recorded no transform");
    }
    return submission_finish(&side->runner);
}

int main(void)
{
    static struct side layered, bare;

    glslang_initialize_process();
    struct submission ours = record(&layered, TEST_LAYER);
    submissions_compare("VkFFT with the default rules", ours, record(&bare, NULL));
    return 0;
}
