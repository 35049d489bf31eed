#include "audit/reference/values/scalar.h"

#include "audit/reference/values/real.h"
#include "base/float_bits.h"

struct bits bits_between(uint64_t least, uint64_t greatest)
{
    uint64_t unknown = least == greatest ? 0 : UINT64_MAX >> __builtin_clzll(least ^ greatest);

    return (struct bits){least & ~unknown, unknown};
}

/* Floats of one sign are in the order of their encodings. */
struct bits bits_of_interval(double low, double high, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    struct real size = real_absolute(real_between(low, high));
    struct bits bits =
        bits_between(float_to_bits(size.low, width), float_to_bits(size.high, width));

    if (high < 0)
        bits.value |= sign;
    else if (low <= 0)
        bits.unknown |= sign;
    return bits;
}

void scalar_take_history(struct scalar *result, const struct scalar *from)
{
    result->is_address |= from->is_address;
    if (from->cause < result->cause && result->origin)
        return;
    result->cause = scalar_is_exact(result) ? CAUSE_NONE : MAX(result->cause, from->cause);
    result->origin = from->origin;
    result->source = scalar_is_mistake(result) ? from->variable : scalar_source(from);
}

struct scalar scalar_field(const struct scalar *scalar, unsigned whole, unsigned shift,
                           unsigned width)
{
    struct bits bits = scalar_bits(scalar, whole);
    struct scalar field =
        scalar_of_bits((struct bits){bits.value >> shift, bits.unknown >> shift}, width);

    scalar_take_history(&field, scalar);
    return field;
}

struct scalar scalar_concatenate(const struct scalar *low, unsigned low_width,
                                 const struct scalar *high, unsigned high_width)
{
    struct bits a = scalar_bits(low, low_width), b = scalar_bits(high, high_width);
    struct scalar whole = scalar_of_bits(
        (struct bits){a.value | b.value << low_width, a.unknown | b.unknown << low_width},
        low_width + high_width);

    scalar_take_history(&whole, low);
    if (high->cause > low->cause || high->is_address || scalar_source(high))
        scalar_take_history(&whole, high);
    return whole;
}

bool scalar_same(const struct scalar *a, const struct scalar *b)
{
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case SCALAR_BITS:
        return !a->bits.unknown && !b->bits.unknown && a->bits.value == b->bits.value;
    case SCALAR_INTERVAL:
        return a->low == b->low && a->high == b->high;
    case SCALAR_POINTER:
        return a->region == b->region && a->offset == b->offset;
    default:
        return a->image == b->image && a->sampler == b->sampler;
    }
}

struct scalar scalar_join(const struct scalar *a, const struct scalar *b, enum ir_scalar type)
{
    unsigned width = width_of(type);
    struct scalar joined;

    if (scalar_same(a, b) && a->cause >= b->cause)
        return *a;
    if (ir_is_float(type))
        joined =
            scalar_of_real(real_hull(real_of_scalar(a, width), real_of_scalar(b, width)), width);
    else
        joined = scalar_of_bits(bits_join(scalar_bits(a, width), scalar_bits(b, width)), width);
    scalar_take_history(&joined, b);
    scalar_take_history(&joined, a);
    return joined;
}

static bool fits_16_bits(struct bits bits, bool is_signed)
{
    int64_t least = sign_extend(bits.value, 32);

    if (!is_signed)
        return (bits.value | bits.unknown) <= UINT16_MAX;
    return bits.unknown <= INT16_MAX && least >= INT16_MIN && least <= INT16_MAX;
}

void scalar_relax(struct scalar *scalar, enum ir_scalar type)
{
    struct scalar relaxed = scalar_unknown();

    if (ir_width(type) != 32 || scalar->is_relaxed || scalar->cause)
        return;
    if (type == IR_F32) {
        struct real before = real_of_scalar(scalar, 32);
        struct real after = real_round_outward(&half_precision, before);

        if (real_is_known(after) && after.low == before.low && after.high == before.high)
            return;
        relaxed = scalar_of_real(after, 32);
        relaxed.is_relaxed = true;
    } else if (fits_16_bits(scalar_bits(scalar, 32), type == IR_I32)) {
        return;
    }
    scalar_take_history(&relaxed, scalar);
    *scalar = relaxed;
}
