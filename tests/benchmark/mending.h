/* A mender that is set up as the layer's or the command line's is, for the benchmark's programs. */
#ifndef TESTS_BENCHMARK_MENDING_H
#define TESTS_BENCHMARK_MENDING_H

#include "config/plan/plan.h"
#include "mend/mend.h"

struct bench_mender {
    struct settings settings;
    struct database database;
    struct plan *plan;
    struct mender *mender;
};

/* Follows the SHADERMEND_ variables. An offline mender lifts and emits every module. */
void bench_mender_open(struct bench_mender *bench, bool offline);
void bench_mender_close(struct bench_mender *bench);

/* Mends a module and frees the result. A module that cannot be mended ends the program. */
enum mend_status bench_mend(const struct bench_mender *bench, struct code code);

struct code bench_read_module(struct arena *arena, const char *path);

/* WGSL to SPIR-V, which lives in the arena. An error in the text ends the program. */
struct code bench_compile(const struct bench_mender *bench, const char *text, size_t size,
                          struct arena *arena);

#endif
