#include "wgsl/constants/fold.h"

#include <math.h>

void wgsl_fail_range(const struct wgsl_fold *fold, enum wgsl_scalar scalar)
{
    wgsl_fail(fold->reporter, fold->expression->span, "this value cannot be represented as '%s'",
              wgsl_type_name(fold->reporter->job, wgsl_scalar_type(scalar)));
}

/* WGSL #floating-point-rounding-and-overflow. */
union wgsl_part wgsl_real(const struct wgsl_fold *fold, double exact)
{
    double rounded = wgsl_round_float(fold->scalar, exact);

    if (isnan(rounded))
        wgsl_fail(fold->reporter, fold->expression->span,
                  "this has no value: its operands lie outside its domain");
    if (isinf(rounded))
        wgsl_fail_range(fold, fold->scalar);
    return (union wgsl_part){.real = rounded};
}

union wgsl_part wgsl_wrapped(const struct wgsl_fold *fold, uint64_t bits)
{
    return wgsl_number_from_bits(fold->scalar, (uint32_t)bits);
}

/* Concrete integers wrap, and abstract ones must not. WGSL #integer-types and #abstract-types. */
static union wgsl_part integer(const struct wgsl_fold *fold, uint64_t bits, bool overflows)
{
    if (fold->scalar != WGSL_ABSTRACT_INT)
        return wgsl_wrapped(fold, bits);
    if (overflows)
        wgsl_fail_range(fold, fold->scalar);
    return (union wgsl_part){.integer = (int64_t)bits};
}

union wgsl_part wgsl_add(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b)
{
    if (wgsl_is_float(fold->scalar))
        return wgsl_real(fold, a.real + b.real);
    uint64_t x = (uint64_t)a.integer, y = (uint64_t)b.integer, sum = x + y;
    return integer(fold, sum, ((x ^ sum) & (y ^ sum)) >> 63);
}

union wgsl_part wgsl_subtract(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b)
{
    if (wgsl_is_float(fold->scalar))
        return wgsl_real(fold, a.real - b.real);
    uint64_t x = (uint64_t)a.integer, y = (uint64_t)b.integer, difference = x - y;
    return integer(fold, difference, ((x ^ y) & (x ^ difference)) >> 63);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

union wgsl_part wgsl_multiply(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b)
{
    if (wgsl_is_float(fold->scalar))
        return wgsl_real(fold, a.real * b.real);
    uint64_t most = (uint64_t)INT64_MAX + ((a.integer < 0) != (b.integer < 0));
    return integer(fold, (uint64_t)a.integer * (uint64_t)b.integer,
                   a.integer && magnitude(b.integer) > most / magnitude(a.integer));
}

bool wgsl_less(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b)
{
    return wgsl_is_float(fold->scalar) ? a.real < b.real : a.integer < b.integer;
}

union wgsl_part wgsl_dot(const struct wgsl_fold *fold, const union wgsl_part *a, unsigned a_step,
                         const union wgsl_part *b, unsigned count)
{
    union wgsl_part sum = wgsl_multiply(fold, a[0], b[0]);

    for (unsigned i = 1; i < count; i++)
        sum = wgsl_add(fold, sum, wgsl_multiply(fold, a[i * a_step], b[i]));
    return sum;
}
