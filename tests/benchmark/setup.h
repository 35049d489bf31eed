/* A plan that is made as the layer's or the command line's is, for the benchmark's programs. */
#ifndef TESTS_BENCHMARK_SETUP_H
#define TESTS_BENCHMARK_SETUP_H

#include "config/plan/plan.h"
#include "mend/mend.h"

struct bench_setup {
    struct settings settings;
    struct database database;
    struct plan *plan;
    bool offline;
};

/* Follows the SHADERMEND_ variables. Offline, every module is lifted and emitted. */
void bench_setup_open(struct bench_setup *bench, bool offline);
void bench_setup_close(struct bench_setup *bench);

/* Mends a module and frees the result. A module that cannot be mended ends the program. */
enum mend_status bench_mend(const struct bench_setup *bench, struct code code);

struct code bench_read_module(struct arena *arena, const char *path);

/* WGSL to SPIR-V, which lives in the arena. An error in the text ends the program. */
struct code bench_compile(const struct bench_setup *bench, const char *text, size_t size,
                          struct arena *arena);

#endif
