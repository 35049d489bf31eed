#include "audit/reference/values/real.h"

#include "base/float_bits.h"

#include <float.h>

const struct precision half_precision = {11, 0x1p-14, 65504, 0x1p-10};
const struct precision single_precision = {24, FLT_MIN, FLT_MAX, 0x1p-21};

/* The quantum of zero, and that of a number which is not known exactly. */
enum { ANY_QUANTUM = 500, NO_QUANTUM = -2000 };

enum { FRACTION_BITS = DBL_MANT_DIG - 1, EXPONENT_BIAS = DBL_MAX_EXP - 1 };

static uint64_t encoding_of(double x)
{
    uint64_t bits;

    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static int exponent_of(double x)
{
    return (int)(encoding_of(fabs(x)) >> FRACTION_BITS) - EXPONENT_BIAS;
}

/* The exponent of the lowest bit that is set. */
static int quantum_of(double x)
{
    uint64_t significand = encoding_of(x) | UINT64_C(1) << FRACTION_BITS;

    return x == 0 ? ANY_QUANTUM : exponent_of(x) - FRACTION_BITS + __builtin_ctzll(significand);
}

struct real real_between(double low, double high)
{
    if (!(low > -INFINITY && high < INFINITY))
        return REAL_UNKNOWN;
    return (struct real){low, high, .quantum = low == high ? quantum_of(low) : NO_QUANTUM};
}

struct real real_of_scalar(const struct scalar *scalar, unsigned width)
{
    if (scalar->kind == SCALAR_INTERVAL)
        return (struct real){scalar->low, scalar->high, scalar->cancelled, scalar->quantum};
    if (width < 16)
        return REAL_UNKNOWN;

    struct bits bits = scalar_bits(scalar, width);
    if (!bits.unknown)
        return real_exact(float_from_bits(bits.value, width));

    uint64_t sign = UINT64_C(1) << (width - 1);
    struct real size = real_between(float_from_bits(bits.value & ~sign, width),
                                    float_from_bits((bits.value | bits.unknown) & ~sign, width));
    if (bits.unknown & sign)
        return real_hull(size, real_negate(size));
    return bits.value & sign ? real_negate(size) : size;
}

struct scalar scalar_of_real(struct real x, unsigned width)
{
    if (!real_is_known(x) || width < 16)
        return scalar_unknown();
    return (struct scalar){.low = x.low,
                           .high = x.high,
                           .cancelled = (float)MIN(x.cancelled, FLT_MAX),
                           .quantum = (int16_t)x.quantum,
                           .width = (uint8_t)width,
                           .kind = SCALAR_INTERVAL};
}

/* Any denormal may be flushed to zero. */
static struct real flush(const struct precision *p, struct real x)
{
    if (x.low > 0 && x.low < p->least_normal)
        return (struct real){0, x.high, x.cancelled, NO_QUANTUM};
    if (x.high < 0 && x.high > -p->least_normal)
        return (struct real){x.low, 0, x.cancelled, NO_QUANTUM};
    return x;
}

static double round_up(const struct precision *p, double x)
{
    int step = MAX(exponent_of(x), exponent_of(p->least_normal)) - (p->digits - 1);

    return quantum_of(x) >= step ? x : ldexp(ceil(ldexp(x, -step)), step);
}

struct real real_round_outward(const struct precision *p, struct real x)
{
    if (real_magnitude(x) > p->greatest)
        return REAL_UNKNOWN;
    x.low = -round_up(p, -x.low);
    x.high = round_up(p, x.high);
    if (x.low != x.high)
        x.quantum = NO_QUANTUM;
    return flush(p, x);
}

struct real real_operand(const struct precision *p, const struct scalar *scalar, unsigned width)
{
    struct real x = real_of_scalar(scalar, width);
    bool is_wider = p == &half_precision ? width > 16 && !scalar->is_relaxed : width > 32;

    return is_wider ? real_round_outward(p, x) : flush(p, x);
}

/* Denormals lie evenly apart, so below the least normal number an error stops shrinking. A number
 * keeps its sign all the same. */
static struct real widen(const struct precision *p, struct real x, double ulps, double absolute)
{
    double error = ulps * p->ulp;
    double low = x.low - absolute - error * (x.low < 0 ? MAX(-x.low, p->least_normal) : x.low);
    double high = x.high + absolute + error * (x.high > 0 ? MAX(x.high, p->least_normal) : -x.high);

    return flush(p, (struct real){low, high, x.cancelled, NO_QUANTUM});
}

struct real real_within(const struct precision *p, double low, double high, double ulps,
                        double absolute)
{
    struct real x = widen(p, (struct real){low, high}, ulps, absolute);

    return x.low >= -p->greatest && x.high <= p->greatest ? x : REAL_UNKNOWN;
}

/* The rounding of a sum or a product. What has cancelled is charged for here, and half as much at
 * each later step: compilers rearrange neighbouring operations, and not whole shaders. */
static struct real round_result(const struct precision *p, struct real x)
{
    double magnitude = real_magnitude(x);

    if (!(magnitude <= p->greatest))
        return REAL_UNKNOWN;
    if (exponent_of(magnitude + x.cancelled) < x.quantum + p->digits &&
        x.quantum >= exponent_of(p->least_normal))
        return x;

    x = widen(p, x, 1, x.cancelled * p->ulp);
    return (struct real){MAX(x.low, -p->greatest), MIN(x.high, p->greatest), x.cancelled / 2,
                         NO_QUANTUM};
}

/* --- Operations without error --- */

struct real real_hull(struct real x, struct real y)
{
    return real_between(MIN(x.low, y.low), MAX(x.high, y.high));
}

struct real real_negate(struct real x)
{
    return (struct real){-x.high, -x.low, x.cancelled, x.quantum};
}

struct real real_absolute(struct real x)
{
    return real_between(x.low > 0 ? x.low : x.high < 0 ? -x.high : 0, real_magnitude(x));
}

struct real real_min(struct real x, struct real y)
{
    return real_between(MIN(x.low, y.low), MIN(x.high, y.high));
}

struct real real_max(struct real x, struct real y)
{
    return real_between(MAX(x.low, y.low), MAX(x.high, y.high));
}

struct real real_clamp(struct real x, double least, double greatest)
{
    return real_min(real_max(x, real_exact(least)), real_exact(greatest));
}

struct real real_map(double (*function)(double), struct real x)
{
    return real_is_known(x) ? real_between(function(x.low), function(x.high)) : REAL_UNKNOWN;
}

/* --- Operations that round --- */

static bool is_zero(struct real x)
{
    return x.low == 0 && x.high == 0 && x.cancelled == 0;
}

struct real real_add(const struct precision *p, struct real x, struct real y)
{
    if (is_zero(x) || is_zero(y))
        return is_zero(x) ? y : x;

    double opposed = MAX(MIN(x.high, -y.low), MIN(-x.low, y.high));
    struct real sum = {x.low + y.low, x.high + y.high, x.cancelled + y.cancelled,
                       MIN(x.quantum, y.quantum)};

    /* In another order, the terms of one sign may overflow. */
    if (real_magnitude(sum) + sum.cancelled > p->greatest)
        return REAL_UNKNOWN;
    sum.cancelled += MAX(opposed, 0);
    return round_result(p, sum);
}

struct real real_subtract(const struct precision *p, struct real x, struct real y)
{
    return real_add(p, x, real_negate(y));
}

static bool is_power_of_two(struct real x)
{
    return x.low == x.high && x.cancelled == 0 && x.quantum == exponent_of(x.low);
}

struct real real_multiply(const struct precision *p, struct real x, struct real y)
{
    if (!real_is_known(x) || !real_is_known(y))
        return REAL_UNKNOWN;
    if (is_zero(x) || is_zero(y))
        return real_exact(0);

    double a = x.low * y.low, b = x.low * y.high, c = x.high * y.low, d = x.high * y.high;
    int quantum = MIN(x.quantum, y.quantum) == NO_QUANTUM ? NO_QUANTUM : x.quantum + y.quantum;
    struct real product = {MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d)),
                           MAX(x.cancelled * real_magnitude(y), y.cancelled * real_magnitude(x)),
                           MIN(quantum, ANY_QUANTUM)};
    double magnitude = real_magnitude(product);

    if ((is_power_of_two(x) || is_power_of_two(y)) && magnitude >= p->least_normal &&
        magnitude <= p->greatest)
        return flush(p, product);
    return round_result(p, product);
}

struct real real_square(const struct precision *p, struct real x)
{
    return real_multiply(p, real_absolute(x), real_absolute(x));
}

/* A driver may multiply by the reciprocal, which is why the divisor's range is limited. */
struct real real_divide(const struct precision *p, struct real x, struct real y)
{
    struct real size = real_absolute(y);

    if (!real_is_known(x) || size.low < p->least_normal || size.high > 1 / p->least_normal)
        return REAL_UNKNOWN;

    double a = x.low / y.low, b = x.low / y.high, c = x.high / y.low, d = x.high / y.high;
    return real_within(p, MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d)), 2.5,
                       x.cancelled / size.low * p->ulp);
}

struct real real_inverse_sqrt(const struct precision *p, struct real x)
{
    return x.low > 0 ? real_within(p, 1 / sqrt(x.high), 1 / sqrt(x.low), 2, 0) : REAL_UNKNOWN;
}

/* Inherited from 1 / inversesqrt(). */
struct real real_sqrt(const struct precision *p, struct real x)
{
    return x.low >= 0 ? real_within(p, sqrt(x.low), sqrt(x.high), 2 + 2.5, 0) : REAL_UNKNOWN;
}
