#include "tests/benchmark/rounds.h"

#include "base/os.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double thread_seconds(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void print_round(const char *label, double ours, double peer)
{
    printf("%s\t%.9g\t%.9g\n", label, ours, peer);
}

unsigned round_count(void)
{
    const char *text = os_variable("BENCHMARK_ROUNDS");
    return text ? (unsigned)strtoul(text, NULL, 10) : 1;
}

static double time_slice(contender *work, void *data, size_t slice)
{
    double start = thread_seconds();

    work(data, slice);
    return thread_seconds() - start;
}

void run_contest(const struct contest *contest)
{
    contender *const sides[2] = {contest->ours, contest->peer};

    for (unsigned round = 0; round <= round_count(); round++) {
        double seconds[2] = {0};

        for (size_t slice = 0; slice < contest->slices; slice++) {
            /* The second finds the input in the cache, so each is second as often. */
            size_t first = (slice + round) % 2;
            seconds[first] += time_slice(sides[first], contest->data, slice);
            seconds[!first] += time_slice(sides[!first], contest->data, slice);
        }
        if (round > 0)
            print_round(contest->label, seconds[0], seconds[1]);
    }
}
