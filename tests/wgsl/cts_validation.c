/* The WebGPU conformance suite's valid and invalid shaders.
 *
 *     wgsl_cts_validation [PART-OF-A-NAME] */
#include "tests/wgsl/support/checked.h"
#include "tests/wgsl/support/suite.h"

static const char *string_at(const cJSON *test, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(test, key));
}

static struct wgsl_pipeline pipeline_of(struct arena *arena, const cJSON *test)
{
    const cJSON *constants = cJSON_GetObjectItem(test, "constants"), *constant;
    struct wgsl_pipeline pipeline = {.entry_point = string_at(test, "entry")};
    struct wgsl_override_value *values =
        arena_allocate(arena, (size_t)cJSON_GetArraySize(constants) * sizeof *values);

    if (!values)
        test_fail("out of memory");
    cJSON_ArrayForEach(constant, constants)
        values[pipeline.value_count++] =
            (struct wgsl_override_value){constant->string, .number = constant->valuedouble};
    pipeline.values = values;
    return pipeline;
}

static void run(struct suite *suite, const cJSON *test, void *data)
{
    const char *text = string_at(test, "source"), *expected = string_at(test, "expect");
    struct arena arena = {0};
    struct wgsl_pipeline pipeline = pipeline_of(&arena, test);
    struct checked checked;

    (void)data;
    check_source(&checked, &(struct wgsl_source){"case.wgsl", text, strlen(text)},
                 pipeline.entry_point ? &pipeline : NULL);
    const char *failure =
        has_outcome(&checked, expected)
            ? NULL
            : test_format(&arena, "expected '%s'; %s", expected,
                          checked.outcome == ACCEPTED ? "it is accepted"
                                                      : checked.job.failure.message);
    suite_record(suite, string_at(test, "name"), failure);
    job_free(&checked.job);
    arena_free(&arena);
}

int main(int argc, char **argv)
{
    struct suite *suite = suite_open("cts-validation");

    suite_for_each_case(suite, argc > 1 ? argv[1] : NULL, run, NULL);
    return suite_close(suite, argc == 1);
}
