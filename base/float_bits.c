#include "base/float_bits.h"

#include "base/macros.h"

#include <math.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_FRACTION_BITS = 10 };
enum { HALF_LOWEST_EXPONENT = -14 };

static uint64_t half_magnitude(double magnitude)
{
    if (isnan(magnitude))
        return HALF_NAN;
    if (magnitude >= 65520.0)
        return HALF_INFINITY;

    /* The significand's leading bit adds one to the exponent field, as does a carry out of it. */
    int exponent =
        magnitude > 0 ? MAX(ilogb(magnitude), HALF_LOWEST_EXPONENT) : HALF_LOWEST_EXPONENT;
    uint64_t significand = (uint64_t)nearbyint(ldexp(magnitude, HALF_FRACTION_BITS - exponent));
    return ((uint64_t)(exponent - HALF_LOWEST_EXPONENT) << HALF_FRACTION_BITS) + significand;
}

static double half_value(uint64_t magnitude)
{
    int field = (int)(magnitude >> HALF_FRACTION_BITS);
    int fraction = (int)(magnitude & ((1 << HALF_FRACTION_BITS) - 1));

    if (magnitude >= HALF_INFINITY)
        return fraction ? NAN : INFINITY;
    int significand = field ? fraction | 1 << HALF_FRACTION_BITS : fraction;
    return ldexp(significand, MAX(field, 1) - 1 + HALF_LOWEST_EXPONENT - HALF_FRACTION_BITS);
}

uint64_t float_to_bits(double value, unsigned width)
{
    if (width == 16)
        return (signbit(value) ? HALF_SIGN : 0) | half_magnitude(fabs(value));
    if (width == 32) {
        float single = (float)value;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        return word;
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

double float_from_bits(uint64_t bits, unsigned width)
{
    if (width == 16)
        return copysign(half_value(bits & (HALF_SIGN - 1)), bits & HALF_SIGN ? -1 : 1);
    if (width == 32) {
        uint32_t word = (uint32_t)bits;
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
