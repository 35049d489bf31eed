/* benchmark_growth modules LARGE SMALL       mends two modules of one shape
 * benchmark_growth rules LARGE SMALL MODULE  plans with two rule files, and mends the module
 *
 * Each prints the rounds "time", of the large input and of the small one scaled to its size, and
 * "memory", of the peak and the input's size. */
#include "tests/benchmark/heap.h"
#include "tests/benchmark/rounds.h"
#include "tests/benchmark/setup.h"
#include "tests/support/support.h"

#include <malloc.h>

struct input {
    const char *path;
    struct code code;
};

struct workload {
    void (*take)(const struct workload *work, const struct input *input);
    struct bench_setup setup;
    struct code module;
};

static void take_module(const struct workload *work, const struct input *input)
{
    bench_mend(&work->setup, input->code);
}

static void take_rules(const struct workload *work, const struct input *input)
{
    struct bench_setup setup;

    if (os_set_variable("SHADERMEND_DATABASE", input->path))
        test_fail("out of memory");
    bench_setup_open(&setup, false);
    if (setup.database.problems.count || bench_mend(&setup, work->module) != MEND_CHANGED)
        test_fail("the rules of %s do not apply", input->path);
    bench_setup_close(&setup);
}

/* Both sizes start from fresh pages. The C library would keep the small one's for the next round,
 * and never the large one's. */
static double seconds_per_byte(const struct workload *work, const struct input *input)
{
    malloc_trim(0);
    heap_reset();

    double start = thread_seconds();
    work->take(work, input);
    return (thread_seconds() - start) / (double)input->code.size;
}

int main(int argc, char **argv)
{
    struct arena arena = {0};

    if (argc < 4)
        test_fail("usage: benchmark_growth modules|rules LARGE SMALL [MODULE]");
    struct input large = {argv[2], bench_read_module(&arena, argv[2])};
    struct input small = {argv[3], bench_read_module(&arena, argv[3])};
    struct workload work = {strcmp(argv[1], "rules") == 0 ? take_rules : take_module};
    double size = (double)large.code.size;

    work.module = bench_read_module(&arena, argv[argc - 1]);
    bench_setup_open(&work.setup, true);
    for (unsigned round = 0; round < round_count(); round++) {
        double small_rate = seconds_per_byte(&work, &small);
        print_round("time", seconds_per_byte(&work, &large) * size, small_rate * size);
    }
    print_round("memory", heap_peak(), size);
    bench_setup_close(&work.setup);
    arena_free(&arena);
    return 0;
}
