#include "audit/reference/values/elementary.h"

struct errors {
    double exp_ulps, log_absolute, sine_absolute, atan_ulps;

    /* Not Vulkan's but WGSL's, "Accuracy of Concrete Floating Point Expressions": what conformant
     * drivers were found to need for asin and acos. */
    double asin_absolute;
};

static const struct errors *errors_of(const struct precision *p)
{
    static const struct errors half = {1, 0x1p-7, 0x1p-7, 5, 3.91e-3};
    static const struct errors single = {3, 0x1p-21, 0x1p-11, 4096, 6.81e-5};

    return p == &half_precision ? &half : &single;
}

static struct real exponential(const struct precision *p, double (*function)(double), struct real x)
{
    /* Far below the least denormal, the relative error no longer matters. */
    double ulps = errors_of(p)->exp_ulps + 2 * MIN(real_magnitude(x), 200);
    double high = MAX(function(x.high), p->least_normal / 0x1p30);

    return real_within(p, function(x.low), high, ulps, 0);
}

struct real real_exp(const struct precision *p, struct real x)
{
    return exponential(p, exp, x);
}

struct real real_exp2(const struct precision *p, struct real x)
{
    return exponential(p, exp2, x);
}

static struct real logarithm(const struct precision *p, double (*function)(double), struct real x)
{
    bool is_near_one = x.low <= 2 && x.high >= 0.5;

    if (x.low <= 0)
        return REAL_UNKNOWN;
    return real_within(p, function(x.low), function(x.high), 3,
                       is_near_one ? errors_of(p)->log_absolute : 0);
}

struct real real_log(const struct precision *p, struct real x)
{
    return logarithm(p, log, x);
}

struct real real_log2(const struct precision *p, struct real x)
{
    return logarithm(p, log2, x);
}

/* GLSL.std.450 defines a positive power of zero, though the formula does not. */
struct real real_pow(const struct precision *p, struct real x, struct real y)
{
    if (x.low == 0 && y.low > 0)
        return real_hull(real_exact(0), real_pow(p, real_exact(MAX(x.high, p->least_normal)), y));
    return real_exp2(p, real_multiply(p, y, real_log2(p, x)));
}

/* A function whose peak is at `peak`, and whose troughs are half a turn to either side. */
static struct real sinusoid(const struct precision *p, struct real x, double peak)
{
    if (real_magnitude(x) > REAL_PI * (1 + p->ulp))
        return REAL_UNKNOWN;

    double from = x.low - peak, to = x.high - peak;
    bool has_trough = (from <= -REAL_PI && to >= -REAL_PI) || to >= REAL_PI;
    return real_within(p, has_trough ? -1 : MIN(cos(from), cos(to)),
                       from <= 0 && to >= 0 ? 1 : MAX(cos(from), cos(to)), 1,
                       errors_of(p)->sine_absolute);
}

struct real real_sin(const struct precision *p, struct real x)
{
    return sinusoid(p, x, REAL_PI / 2);
}

struct real real_cos(const struct precision *p, struct real x)
{
    return sinusoid(p, x, 0);
}

struct real real_tan(const struct precision *p, struct real x)
{
    return real_divide(p, real_sin(p, x), real_cos(p, x));
}

/* Drivers take a quadrant's multiple of pi from a polynomial's result, so small angles get the
 * absolute error of a large one's last digit. */
static struct real angle_within(const struct precision *p, double low, double high, double absolute)
{
    return real_within(p, low, high, errors_of(p)->atan_ulps, absolute + p->ulp);
}

struct real real_atan(const struct precision *p, struct real x)
{
    return real_is_known(x) ? angle_within(p, atan(x.low), atan(x.high), 0) : REAL_UNKNOWN;
}

/* The function is not continuous across the negative x axis, and is undefined at the origin. */
struct real real_atan2(const struct precision *p, struct real y, struct real x)
{
    if (!real_is_known(y) || real_magnitude(x) > 1 / p->least_normal)
        return REAL_UNKNOWN;
    if (y.low <= 0 && y.high >= 0 && x.low <= 0)
        return x.high < 0 ? angle_within(p, -REAL_PI, REAL_PI, 0) : REAL_UNKNOWN;

    double a = atan2(y.low, x.low), b = atan2(y.low, x.high);
    double c = atan2(y.high, x.low), d = atan2(y.high, x.high);
    return angle_within(p, MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d)), 0);
}

/* The formula's sqrt(1 - x * x) is as if x itself were a little off. */
static struct real sine_operand(const struct precision *p, struct real x)
{
    return real_magnitude(x) <= 1 ? real_clamp(real_within(p, x.low, x.high, 2, 0), -1, 1)
                                  : REAL_UNKNOWN;
}

struct real real_asin(const struct precision *p, struct real x)
{
    x = sine_operand(p, x);
    return angle_within(p, asin(x.low), asin(x.high), errors_of(p)->asin_absolute);
}

struct real real_acos(const struct precision *p, struct real x)
{
    x = sine_operand(p, x);
    return angle_within(p, acos(x.high), acos(x.low), errors_of(p)->asin_absolute);
}

struct real real_sinh(const struct precision *p, struct real x)
{
    struct real difference = real_subtract(p, real_exp(p, x), real_exp(p, real_negate(x)));
    return real_multiply(p, difference, real_exact(0.5));
}

struct real real_cosh(const struct precision *p, struct real x)
{
    struct real sum = real_add(p, real_exp(p, x), real_exp(p, real_negate(x)));
    return real_multiply(p, sum, real_exact(0.5));
}

struct real real_tanh(const struct precision *p, struct real x)
{
    return real_divide(p, real_sinh(p, x), real_cosh(p, x));
}

static struct real area_function(const struct precision *p, struct real x, double addend)
{
    struct real root = real_sqrt(p, real_add(p, real_square(p, x), real_exact(addend)));
    return real_log(p, real_add(p, x, root));
}

struct real real_asinh(const struct precision *p, struct real x)
{
    return area_function(p, x, 1);
}

struct real real_acosh(const struct precision *p, struct real x)
{
    return area_function(p, x, -1);
}

struct real real_atanh(const struct precision *p, struct real x)
{
    struct real one = real_exact(1);
    struct real ratio = real_divide(p, real_add(p, one, x), real_subtract(p, one, x));

    return real_multiply(p, real_log(p, ratio), real_exact(0.5));
}
