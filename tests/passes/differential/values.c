#include "tests/passes/differential/operation.h"

#include "base/float_bits.h"

#include <math.h>

/* SplitMix64. */
static uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static uint64_t all_bits(struct scalar type)
{
    return type.kind == 'b' ? 1 : UINT64_MAX >> (64 - type.width);
}

static int fraction_bits(struct scalar type)
{
    return type.width == 16 ? 10 : type.width == 32 ? 23 : 52;
}

static double least_normal(struct scalar type)
{
    return float_from_bits(UINT64_C(1) << fraction_bits(type), type.width);
}

static uint64_t draw_float(uint64_t *state, struct scalar type)
{
    static const double edges[] = {0,      0.25,   0.5,    1,        1.5,      2.5,   3,
                                   5,      10,     41,     M_PI_2,   M_PI,     65504, 0x1p24,
                                   0x1p31, 0x1p32, 0x1p52, 0x1p-126, INFINITY, NAN};
    uint64_t choice = random_bits(state), bits = random_bits(state);
    double sign = choice & 1 ? -1 : 1, fraction = (double)(bits >> 11) * 0x1p-53;

    switch (choice >> 1 & 3) {
    case 0: /* an edge, or a neighbour of one */
        return float_to_bits(sign * edges[bits % COUNT_OF(edges)], type.width) +
               (choice & 8 ? (choice >> 8) % 3 - 1 : 0);
    case 1:
        return float_to_bits(sign * fraction * 4, type.width);
    case 2: /* whole numbers and quarters */
        return float_to_bits(sign * (double)(bits >> (28 + (choice >> 8) % 36)) / 4, type.width);
    default:
        return bits;
    }
}

static uint64_t draw_integer(uint64_t *state, struct scalar type)
{
    uint64_t choice = random_bits(state), bits = random_bits(state);
    uint64_t power = UINT64_C(1) << bits % MAX(type.width, 1);
    const uint64_t kinds[] = {power, power - 1, bits % 40, bits};
    uint64_t value = kinds[(choice >> 1) % COUNT_OF(kinds)];

    return choice & 1 ? -value : value;
}

uint64_t value_draw(uint64_t *state, struct scalar type)
{
    return (type.kind == 'f' ? draw_float : draw_integer)(state, type) & all_bits(type);
}

double value_number(struct scalar type, uint64_t bits)
{
    bits &= all_bits(type);
    if (type.kind == 'f')
        return float_from_bits(bits, type.width);
    if (type.kind == 'i' && bits > all_bits(type) / 2)
        return -(double)(-bits & all_bits(type));
    return (double)bits;
}

double value_ulp(struct scalar type, double number)
{
    return ldexp(1, ilogb(fmax(fabs(number), least_normal(type))) - fraction_bits(type));
}

bool value_same(struct scalar type, uint64_t a, uint64_t b)
{
    double x = value_number(type, a), y = value_number(type, b);

    if (!((a ^ b) & all_bits(type)))
        return true;
    if (type.kind != 'f')
        return false;
    return (isnan(x) && isnan(y)) || (x == 0 && fabs(y) < least_normal(type)) ||
           (y == 0 && fabs(x) < least_normal(type));
}
