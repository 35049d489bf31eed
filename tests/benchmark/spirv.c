/* benchmark_spirv scan|mend FILE...   times what the SHADERMEND_ variables ask for, in process
 * benchmark_spirv peer FOLDER FILE...  is the optimizer as a command for many files */
#include "tests/benchmark/optimizer.h"
#include "tests/benchmark/rounds.h"
#include "tests/benchmark/setup.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { MODULES_PER_SLICE = 32, LARGE_BLOCK = 4096 };

struct workload {
    struct arena arena;
    struct bench_setup setup;
    struct code *modules;
    size_t count;
    void *copy;
};

static bool optimise(struct code code, const char *path)
{
    return optimizer_run(code.words, code.size / sizeof(uint32_t), path);
}

static size_t slice_end(const struct workload *work, size_t slice)
{
    return MIN((slice + 1) * MODULES_PER_SLICE, work->count);
}

static void mend_slice(void *data, size_t slice)
{
    struct workload *work = data;

    for (size_t i = slice * MODULES_PER_SLICE; i < slice_end(work, slice); i++)
        bench_mend(&work->setup, work->modules[i]);
}

static void optimise_slice(void *data, size_t slice)
{
    struct workload *work = data;

    for (size_t i = slice * MODULES_PER_SLICE; i < slice_end(work, slice); i++)
        optimise(work->modules[i], NULL);

    /* glibc merges freed blocks at the next large request, which must not be ours to pay for. */
    void *volatile block = malloc(LARGE_BLOCK);
    free(block);
}

static void copy_slice(void *data, size_t slice)
{
    struct workload *work = data;

    for (size_t i = slice * MODULES_PER_SLICE; i < slice_end(work, slice); i++)
        memcpy(work->copy, work->modules[i].words, work->modules[i].size);
}

/* The scan is timed on the modules that have nothing to mend, and the rest on those that the peer
 * can read. */
static void compare(bool is_scan, char **paths, size_t count)
{
    struct workload work = {0};

    bench_setup_open(&work.setup, !is_scan);
    work.modules = arena_allocate(&work.arena, count * sizeof *work.modules);
    work.copy = arena_allocate(&work.arena, CODE_FILE_LIMIT);
    if (!work.modules || !work.copy)
        test_fail("out of memory");
    for (size_t i = 0; i < count; i++) {
        struct code code = bench_read_module(&work.arena, paths[i]);
        if (is_scan ? bench_mend(&work.setup, code) == MEND_UNCHANGED : optimise(code, NULL))
            work.modules[work.count++] = code;
    }
    run_contest(&(struct contest){
        .label = test_format(&work.arena, "%zu modules", work.count),
        .ours = mend_slice,
        .peer = is_scan ? copy_slice : optimise_slice,
        .data = &work,
        .slices = (work.count + MODULES_PER_SLICE - 1) / MODULES_PER_SLICE,
    });
    bench_setup_close(&work.setup);
    arena_free(&work.arena);
}

static void optimise_files(const char *folder, char **paths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct arena arena = {0};
        optimise(bench_read_module(&arena, paths[i]), test_format(&arena, "%s/%zu.spv", folder, i));
        arena_free(&arena);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        test_fail("usage: benchmark_spirv scan|mend|peer [FOLDER] FILE...");
    if (strcmp(argv[1], "peer") == 0)
        optimise_files(argv[2], argv + 3, (size_t)argc - 3);
    else
        compare(strcmp(argv[1], "scan") == 0, argv + 2, (size_t)argc - 2);
    return 0;
}
