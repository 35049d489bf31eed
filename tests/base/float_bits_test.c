#include "base/float_bits.h"
#include "tests/unit.h"

#include <math.h>

/* The encodings are those of IEEE 754's binary16. */
TEST(halves_have_their_standard_encodings)
{
    assert_int_equal(float_to_bits(1.0, 16), 0x3C00);
    assert_int_equal(float_to_bits(-0.0, 16), 0x8000);
    assert_int_equal(float_to_bits(0x1p-24, 16), 0x0001);
    assert_int_equal(float_to_bits(0x1p-14, 16), 0x0400);
    assert_int_equal(float_to_bits(65519.0, 16), 0x7BFF);
    assert_int_equal(float_to_bits(-65520.0, 16), 0xFC00);
    assert_true(isnan(float_from_bits(float_to_bits(NAN, 16), 16)));
}

TEST(every_half_returns_and_ties_go_to_even)
{
    for (uint64_t bits = 0; bits < 0x7BFF; bits++) {
        double value = float_from_bits(bits, 16), next = float_from_bits(bits + 1, 16);
        assert_true(value < next);
        assert_int_equal(float_to_bits(-value, 16), bits | 0x8000);
        assert_int_equal(float_to_bits((value + next) / 2, 16), bits + bits % 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_have_their_standard_encodings),
        cmocka_unit_test(every_half_returns_and_ties_go_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
