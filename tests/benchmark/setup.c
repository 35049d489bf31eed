#include "tests/benchmark/setup.h"

#include "tests/support/support.h"

void bench_setup_open(struct bench_setup *bench, bool offline)
{
    *bench = (struct bench_setup){.offline = offline};
    settings_from_environment(&bench->settings);
    if (database_load(&bench->database, &bench->settings))
        bench->plan = plan_make(&bench->database, &bench->settings, NULL, NULL);
    if (!bench->plan)
        test_fail("out of memory");
}

void bench_setup_close(struct bench_setup *bench)
{
    plan_free(bench->plan);
    database_free(&bench->database);
    settings_free(&bench->settings);
}

enum mend_status bench_mend(const struct bench_setup *bench, struct code code)
{
    struct arena arena = {0};
    struct mend_result result =
        mend_shader(bench->plan, &(struct mend_input){code, .offline = bench->offline}, &arena);

    if (result.why)
        test_fail("a module was not mended: %s", result.why);
    arena_free(&arena);
    return result.status;
}

struct code bench_read_module(struct arena *arena, const char *path)
{
    struct os_file file = test_read_file(arena, path);
    return (struct code){(const uint32_t *)file.bytes, file.size};
}

struct code bench_compile(const struct bench_setup *bench, const char *text, size_t size,
                          struct arena *arena)
{
    struct mend_input input = {.wgsl = {"benchmark.wgsl", text, size}, .offline = bench->offline};
    struct mend_result result = mend_shader(bench->plan, &input, arena);

    if (result.why)
        test_fail("a source was not compiled: %s", result.why);
    return result.code;
}
