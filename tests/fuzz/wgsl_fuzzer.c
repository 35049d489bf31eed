/* Any text through the WGSL compiler. What it accepts must become valid SPIR-V. */
#include "tests/fuzz/fuzzer.h"
#include "tests/support/judge.h"
#include "tests/wgsl/lower/compiled.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct compiled compiled = {
        .source = {"fuzzed.wgsl", (const char *)data, size},
        .target = size % 2 ? oldest_target() : ir_offline_target,
        .options = {.flip_y = size % 3 == 0},
    };

    if (!compile(&compiled))
        fuzz_expect_none(judge_validate(&compiled.job.arena, "vulkan1.1", "", compiled.code),
                         "the result is invalid");
    job_free(&compiled.job);
    return 0;
}
