/* benchmark_wgsl compare FILE...  times WGSL to SPIR-V beside naga, in process
 * benchmark_wgsl ours FILE...     prints the seconds of one warm round of ours alone
 * benchmark_wgsl peer FILE...     is naga as a command; it prints its seconds without the device's
 */
#include "tests/benchmark/naga.h"
#include "tests/benchmark/rounds.h"
#include "tests/benchmark/setup.h"
#include "tests/support/support.h"

#include <stdio.h>

enum { FILES_PER_SLICE = 16 };

struct workload {
    struct arena arena;
    struct bench_setup setup;
    struct os_file *files;
    size_t count, slices;
};

static void workload_open(struct workload *work, char **paths, size_t count)
{
    *work = (struct workload){.count = count,
                              .slices = (count + FILES_PER_SLICE - 1) / FILES_PER_SLICE};
    bench_setup_open(&work->setup, true);
    work->files = arena_allocate(&work->arena, count * sizeof *work->files);
    if (!work->files)
        test_fail("out of memory");
    for (size_t i = 0; i < count; i++)
        work->files[i] = test_read_file(&work->arena, paths[i]);
}

static size_t slice_end(const struct workload *work, size_t slice)
{
    return MIN((slice + 1) * FILES_PER_SLICE, work->count);
}

static void compile_slice(void *data, size_t slice)
{
    struct workload *work = data;

    for (size_t i = slice * FILES_PER_SLICE; i < slice_end(work, slice); i++) {
        struct arena arena = {0};

        bench_compile(&work->setup, work->files[i].bytes, work->files[i].size, &arena);
        arena_free(&arena);
    }
}

static void naga_slice(void *data, size_t slice)
{
    struct workload *work = data;

    for (size_t i = slice * FILES_PER_SLICE; i < slice_end(work, slice); i++)
        naga_check(work->files[i].bytes, work->files[i].size);
}

static double time_ours(struct workload *work)
{
    double start = thread_seconds();

    for (size_t slice = 0; slice < work->slices; slice++)
        compile_slice(work, slice);
    return thread_seconds() - start;
}

static double time_naga_command(char **paths, size_t count)
{
    naga_start();
    double start = thread_seconds();
    for (size_t i = 0; i < count; i++) {
        struct arena arena = {0};
        struct os_file file = test_read_file(&arena, paths[i]);

        naga_check(file.bytes, file.size);
        arena_free(&arena);
    }
    return thread_seconds() - start;
}

int main(int argc, char **argv)
{
    struct workload work;

    if (argc < 3)
        test_fail("usage: benchmark_wgsl compare|ours|peer FILE...");
    if (strcmp(argv[1], "peer") == 0) {
        printf("%.9g\n", time_naga_command(argv + 2, (size_t)argc - 2));
        return 0;
    }
    workload_open(&work, argv + 2, (size_t)argc - 2);
    if (strcmp(argv[1], "ours") == 0) {
        time_ours(&work);
        printf("%.9g\n", time_ours(&work));
    } else {
        naga_start();
        run_contest(&(struct contest){"naga", compile_slice, naga_slice, &work, work.slices});
    }
    bench_setup_close(&work.setup);
    arena_free(&work.arena);
    return 0;
}
