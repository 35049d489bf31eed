/* Where the validator accepts a module, it must accept what we make of it. */
#include "tests/fuzz/spirv_input.h"

#include "tests/support/judge.h"
#include "tests/support/support.h"

static const char *complaint_of(struct arena *arena, struct code code)
{
    const char *environment = code.words[1] > IR_VERSION(1, 3) ? "vulkan1.3" : "vulkan1.1";
    return judge_validate(arena, environment, "", code);
}

/* The module as spirv-opt spells out its decoration groups, or itself if that fails. */
static struct code without_groups(struct arena *arena, struct code code)
{
    struct os_command command = {
        (const char *const[]){"spirv-opt", "--skip-validation", "--flatten-decorations",
                              "grouped.spv", "-o", "flat.spv", NULL},
    };
    struct os_ending ending;

    fuzz_write_file("grouped.spv", code.words, code.size);
    if (os_run(arena, &command, &ending) || ending.kind != OS_EXITED || ending.code)
        return code;

    struct os_file flat = test_read_file(arena, "flat.spv");
    return (struct code){(const uint32_t *)flat.bytes, flat.size};
}

/* The validator sees neither the values of specialization constants nor what a group applies. */
static bool is_valid(struct arena *arena, struct code code)
{
    return !complaint_of(arena, code) && !complaint_of(arena, specialize_as_chosen(arena, code)) &&
           !complaint_of(arena, without_groups(arena, code));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct code code = {(const uint32_t *)data, size};
    struct arena arena = {0};

    /* Mending comes first, since most inputs end there and the validator is the slow part. */
    struct code mended = mend_as_chosen(&arena, code);
    const char *complaint = code_equal(mended, code) ? NULL : complaint_of(&arena, mended);

    if (complaint && is_valid(&arena, code)) {
        describe_choice(&arena, code);
        fuzz_write_file("mended.spv", mended.words, mended.size);
        fuzz_expect_none(complaint, "mended.spv is invalid");
    }
    arena_free(&arena);
    return 0;
}
