/* Override ids, and the values that a pipeline gives. */
#include "tests/unit.h"
#include "tests/wgsl/support/checked.h"
#include "wgsl/tree.h"

static const char text[] = "enable f16;\n"
                           "const one = 1;\n"
                           "override first = 1u;\n"
                           "@id(one) override unreached: bool;\n"
                           "override half_value = 0.5h;\n"
                           "override derived = 100 / first;\n"
                           "@compute @workgroup_size(derived) fn main() { _ = half_value; }\n";

enum { FIRST, UNREACHED, HALF_VALUE, DERIVED };

static void give(struct checked *checked, const struct wgsl_override_value *values, size_t count)
{
    check_source(checked, &(struct wgsl_source){"a.wgsl", text, sizeof text - 1},
                 &(struct wgsl_pipeline){"main", values, count});
}

static union wgsl_part value_of(const struct checked *checked, unsigned override)
{
    assert_int_equal(checked->outcome, ACCEPTED);
    return checked->module->overrides.items[override]->value->parts[0];
}

static void expect_refusal(struct wgsl_override_value value, const char *words)
{
    struct checked checked;

    give(&checked, &value, 1);
    assert_int_equal(checked.outcome, PIPELINE_REJECTED);
    assert_non_null(strstr(checked.job.failure.message, words));
    job_free(&checked.job);
}

TEST(an_override_without_an_id_takes_the_lowest_free_one)
{
    struct checked checked;

    give(&checked, NULL, 0);
    assert_int_equal(value_of(&checked, DERIVED).integer, 100);
    for (uint32_t i = FIRST; i <= DERIVED; i++)
        assert_int_equal(checked.module->overrides.items[i]->override_id, i);
    job_free(&checked.job);
}

TEST(values_come_as_bytes_by_id)
{
    const uint32_t word = 25;
    const uint16_t minus_two = 0xC000;
    const struct wgsl_override_value values[] = {
        {.id = FIRST, .bytes = &word, .size = 4},
        {.id = HALF_VALUE, .bytes = &minus_two, .size = 2},
        {.id = 99, .bytes = &word, .size = 1},
    };
    struct checked checked;

    give(&checked, values, COUNT_OF(values));
    assert_true(value_of(&checked, HALF_VALUE).real == -2);
    assert_int_equal(checked.module->entry_points.items[0]->function->workgroup_size[0], 4);
    job_free(&checked.job);
}

TEST(a_given_value_keeps_the_initializer_from_being_evaluated)
{
    const struct wgsl_override_value values[] = {{"first", .number = 0}, {"3", .number = 7}};
    struct checked checked;

    give(&checked, values, COUNT_OF(values));
    assert_int_equal(value_of(&checked, DERIVED).integer, 7);
    job_free(&checked.job);
}

TEST(a_bad_value_is_a_pipeline_error)
{
    const uint16_t infinity = 0x7C00;

    expect_refusal((struct wgsl_override_value){"first", .number = 0},
                   "a.wgsl:6:26: error: an integer cannot be divided");
    expect_refusal((struct wgsl_override_value){"first", .number = -1}, "represented as 'u32'");
    expect_refusal((struct wgsl_override_value){"first", .number = 101}, "must be at least 1");
    expect_refusal((struct wgsl_override_value){"frist"}, "there is no override 'frist'");
    expect_refusal((struct wgsl_override_value){NULL, FIRST, &infinity, 2}, "takes 4 bytes");
    expect_refusal((struct wgsl_override_value){NULL, HALF_VALUE, &infinity, 2}, "as 'f16'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_override_without_an_id_takes_the_lowest_free_one),
        cmocka_unit_test(values_come_as_bytes_by_id),
        cmocka_unit_test(a_given_value_keeps_the_initializer_from_being_evaluated),
        cmocka_unit_test(a_bad_value_is_a_pipeline_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
