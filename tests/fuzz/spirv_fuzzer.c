/* Any bytes through the scan, the IR, the passes, polyfills and the watch. A failed job is a good
 * answer. */
#include "tests/fuzz/spirv_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct pass_list no_passes;
    struct code code = {(const uint32_t *)data, size};
    struct arena arena = {0};

    fuzz_expect(code_equal(pass_list_run(&arena, &no_passes, code).code, code),
                "lift and emit give the same words");
    mend_as_chosen(&arena, code);
    arena_free(&arena);
    return 0;
}
