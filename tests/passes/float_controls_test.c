/* The widths that VkShaderFloatControlsIndependence ties together. A case always runs on a device
 * that ties none. */
#include "passes/precision/float_controls.h"
#include "tests/unit.h"

TEST(independent_widths_stay_alone)
{
    assert_int_equal(tied_widths(PASS_INDEPENDENT_ALL, 16), 16);
    assert_int_equal(tied_widths(PASS_INDEPENDENT_32, 32), 32);
}

TEST(tied_widths_change_together)
{
    assert_int_equal(tied_widths(PASS_INDEPENDENT_32, 16), 16 | 64);
    assert_int_equal(tied_widths(PASS_INDEPENDENT_32, 64), 16 | 64);
    assert_int_equal(tied_widths(PASS_INDEPENDENT_NONE, 32), 16 | 32 | 64);
    assert_int_equal(tied_widths(PASS_INDEPENDENT_NONE, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_widths_stay_alone),
        cmocka_unit_test(tied_widths_change_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
