/* Modules that lift but make no sense, which a case cannot hold since its result must be valid. */
#include "tests/support/judge.h"
#include "tests/support/pass_list.h"
#include "tests/unit.h"

#define MODULE(body)                                                                               \
    "OpCapability Shader\n"                                                                        \
    "OpCapability StorageInputOutput16\n"                                                          \
    "%glsl = OpExtInstImport \"GLSL.std.450\"\n"                                                   \
    "OpMemoryModel Logical GLSL450\n"                                                              \
    "OpEntryPoint Vertex %main \"main\" %out\n"                                                    \
    "%void = OpTypeVoid\n"                                                                         \
    "%signature = OpTypeFunction %void\n"                                                          \
    "%f16 = OpTypeFloat 16\n"                                                                      \
    "%f32 = OpTypeFloat 32\n"                                                                      \
    "%u32 = OpTypeInt 32 0\n"                                                                      \
    "%one = OpConstant %u32 1\n"                                                                   \
    "%pointer = OpTypePointer Output %f16\n"                                                       \
    "%out = OpVariable %pointer Output\n"                                                          \
    "%main = OpFunction %void None %signature\n"                                                   \
    "%entry = OpLabel\n" body "\n"                                                                 \
    "OpReturn\n"                                                                                   \
    "OpFunctionEnd\n"

/* The pass must get through the module. */
static bool changes(const char *pass, const char *text)
{
    struct arena arena = {0};
    struct pass_list list = {0};
    struct code code;

    assert_null(judge_assemble(&arena, "vulkan1.1", text, &code));
    assert_null(pass_list_add(&arena, &list, pass));
    struct pass_list_result result = pass_list_run(&arena, &list, code);
    arena_free(&arena);
    assert_int_equal(result.failure.kind, FAILURE_NONE);
    return !pass_set_is_empty(&result.outcome.changed);
}

TEST(a_value_without_a_definition_is_passed_on)
{
    assert_true(changes("f16-io", MODULE("OpStore %out %nowhere")));
}

TEST(an_integer_in_place_of_a_float_is_left_alone)
{
    assert_false(changes("rsqrt-clamp", MODULE("%root = OpExtInst %f32 %glsl InverseSqrt %one")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_without_a_definition_is_passed_on),
        cmocka_unit_test(an_integer_in_place_of_a_float_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
