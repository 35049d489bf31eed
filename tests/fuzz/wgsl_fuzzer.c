/* Any text through the WGSL compiler. What it accepts must become valid SPIR-V, and what it rejects
 * must get an error. The text's size chooses the options. */
#include "tests/fuzz/text_input.h"
#include "tests/support/judge.h"
#include "tests/wgsl/lower/compiled.h"

static void check_diagnostics(struct compiled *compiled)
{
    const struct wgsl_diagnostics *all = &compiled->diagnostics;

    for (const struct wgsl_diagnostic *each = all->first; each; each = each->next) {
        struct wgsl_span span = each->location.span;

        fuzz_expect(span.start <= span.end && span.end + all->mark_size <= compiled->source.size,
                    "a diagnostic lies in the source");
    }
    wgsl_diagnostics_format(&(struct text){.arena = &compiled->job.arena}, all);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct wgsl_override_value values[] = {{.id = 0, .number = (double)(size % 13)},
                                                 {.id = 1, .number = -1}};
    struct compiled compiled = {
        .source = {"fuzzed.wgsl", (const char *)data, size},
        .pipeline = {.values = values,
                     .value_count = size % 11 < 2 ? 1 + size % 11 : 0,
                     .keeps = size % (WGSL_KEEP_ALL + 1)},
        .target = size % 2 ? oldest_target() : ir_offline_target,
        .options = {.flip_y = size % 5 == 0, .debug_info = size % 7 == 0},
    };

    if (!compile(&compiled))
        fuzz_expect_none(judge_validate(&compiled.job.arena, "vulkan1.1", "", compiled.code),
                         "the result is invalid");
    else if (!compiled.diagnostics.error)
        fuzz_expect_none(
            compiled.job.failure.kind == FAILURE_MALFORMED ? compiled.job.failure.message : NULL,
            "a failure has no diagnostic");
    check_diagnostics(&compiled);
    job_free(&compiled.job);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_wgsl(data, size, room, seed);
}
