/* Where the validator accepts a module, it must accept what the passes make of it. */
#include "tests/fuzz/spirv_input.h"

#include "tests/support/judge.h"

static const char *complaint_of(struct arena *arena, struct code code)
{
    const char *environment = code.words[1] > IR_VERSION(1, 3) ? "vulkan1.3" : "vulkan1.1";
    return judge_validate(arena, environment, "", code);
}

static void report(const struct pass_list_result *result, const char *complaint)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&result->outcome.changed, i))
            fprintf(stderr, "changed by %s\n", pass_registry[i]->name);
    }
    fuzz_expect_none(complaint, "the result is invalid");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct code code = {(const uint32_t *)data, size};
    struct arena arena = {0};
    struct pass_list list;

    /* The passes run first, since most inputs end there and the validator is the slow part. */
    choose_passes(code, &list);
    struct pass_list_result result = pass_list_run(&arena, &list, code);
    if (!result.failure.kind && !pass_set_is_empty(&result.outcome.changed)) {
        const char *complaint = complaint_of(&arena, result.code);
        if (complaint && !complaint_of(&arena, code))
            report(&result, complaint);
    }
    arena_free(&arena);
    return 0;
}
