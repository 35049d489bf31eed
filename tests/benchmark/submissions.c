#include "tests/benchmark/submissions.h"

#include "tests/benchmark/rounds.h"
#include "tests/support/support.h"

#include <time.h>

enum { GPU_REPEATS = 200, TURNS_PER_ROUND = 4 };

static void require_success(const struct runner *runner)
{
    if (runner->result)
        test_fail("%s gave %d", runner->failed_step, runner->result);
}

static bool is_software(const struct runner *runner)
{
    return runner->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

void submissions_open(struct runner *runner, struct runner_options options)
{
    options.buffer_memory = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    runner_open(runner, &options);
    require_success(runner);
}

unsigned submission_repeats(const struct runner *runner)
{
    return is_software(runner) ? 1 : GPU_REPEATS;
}

struct submission submission_finish(struct runner *runner)
{
    runner_finish(runner);
    require_success(runner);
    return (struct submission){runner, runner->commands};
}

double submission_clock(const struct runner *runner)
{
    struct timespec time;

    clock_gettime(is_software(runner) ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_submission(struct submission submission)
{
    struct runner *runner = submission.runner;
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &submission.commands};
    double start = submission_clock(runner);

    if (!RUNNER_CALL(runner, vkQueueSubmit, runner->queue, 1, &submit, VK_NULL_HANDLE) ||
        !RUNNER_CALL(runner, vkQueueWaitIdle, runner->queue))
        require_success(runner);
    return (submission_clock(runner) - start) / submission_repeats(runner);
}

void submissions_compare(const char *label, struct submission ours, struct submission peer)
{
    const struct submission sides[2] = {ours, peer};

    for (unsigned round = 0; round <= round_count(); round++) {
        double seconds[2] = {0};

        for (unsigned turn = 0; turn < TURNS_PER_ROUND; turn++) {
            unsigned first = turn % 2;
            seconds[first] += time_submission(sides[first]) / TURNS_PER_ROUND;
            seconds[!first] += time_submission(sides[!first]) / TURNS_PER_ROUND;
        }
        if (round > 0)
            print_round(label, seconds[0], seconds[1]);
    }
}
