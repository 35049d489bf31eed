/* Interval arithmetic that holds every result which Vulkan allows: "Precision and Operation of
 * SPIR-V Instructions". A driver may round either way, flush denormals, fuse, and rearrange by the
 * laws of exact arithmetic. It may also assume that no value is infinite or NaN, so whatever could
 * be one is unknown. */
#ifndef AUDIT_REFERENCE_VALUES_REAL_H
#define AUDIT_REFERENCE_VALUES_REAL_H

#include "audit/reference/values/scalar.h"

#include <math.h>

struct precision {
    int digits; /* of the significand, in bits */
    double least_normal, greatest;

    /* The relative error that is allowed for each ULP of the specification. In single precision it
     * is four ULP, which hides no glitch. */
    double ulp;
};

/* RelaxedPrecision has the first. Doubles need no more than the second. */
extern const struct precision half_precision, single_precision;

struct real {
    double low, high; /* both infinite if it is unknown */

    /* The size of the terms that have cancelled in the sums that led here. Evaluated in another
     * order, they would have brought rounding errors of their own. */
    double cancelled;

    /* Every one of those terms is a multiple of 2^quantum. While their sums need no more digits
     * than the precision has, each order gives the exact result. */
    int quantum;
};

#define REAL_UNKNOWN ((struct real){-INFINITY, INFINITY})

static inline bool real_is_known(struct real x)
{
    return x.high < INFINITY;
}

static inline double real_magnitude(struct real x)
{
    return MAX(-x.low, x.high);
}

/* Unknown unless both ends are finite. */
struct real real_between(double low, double high);

static inline struct real real_exact(double x)
{
    return real_between(x, x);
}

struct real real_of_scalar(const struct scalar *scalar, unsigned width);
struct scalar scalar_of_real(struct real x, unsigned width);

/* A scalar as an operation of this precision may see it. */
struct real real_operand(const struct precision *p, const struct scalar *scalar, unsigned width);

/* To the numbers of a precision on either side. */
struct real real_round_outward(const struct precision *p, struct real x);

/* An approximation of the range from `low` to `high`, with an error of so many ULP and so much
 * more. */
struct real real_within(const struct precision *p, double low, double high, double ulps,
                        double absolute);

/* --- Operations without error --- */

struct real real_hull(struct real x, struct real y);
struct real real_negate(struct real x);
struct real real_absolute(struct real x);
struct real real_min(struct real x, struct real y);
struct real real_max(struct real x, struct real y);
struct real real_clamp(struct real x, double least, double greatest);

/* For floor(), ceil() and their like, which never decrease. */
struct real real_map(double (*function)(double), struct real x);

/* --- Operations that round --- */

struct real real_add(const struct precision *p, struct real x, struct real y);
struct real real_subtract(const struct precision *p, struct real x, struct real y);
struct real real_multiply(const struct precision *p, struct real x, struct real y);
struct real real_square(const struct precision *p, struct real x);
struct real real_divide(const struct precision *p, struct real x, struct real y);
struct real real_inverse_sqrt(const struct precision *p, struct real x);
struct real real_sqrt(const struct precision *p, struct real x);

#endif
