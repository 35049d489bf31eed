/* Any bytes through the scan, the IR and the passes. A failed job is a good answer. */
#include "tests/fuzz/spirv_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct pass_list no_passes;
    struct code code = {(const uint32_t *)data, size};
    struct arena arena = {0};
    struct pass_list list;

    choose_passes(code, &list);
    pass_list_is_triggered(&list, code);
    if (!code_equal(pass_list_run(&arena, &no_passes, code).code, code))
        fuzz_expect_none("the words differ", "lift and emit");
    pass_list_run(&arena, &list, code);
    arena_free(&arena);
    return 0;
}
