/* Values that are known before the shader runs. They are immutable and share their parts, so a walk
 * that must stay linear remembers the arrays and structures that it has seen. */
#ifndef WGSL_CONSTANTS_CONSTANT_H
#define WGSL_CONSTANTS_CONSTANT_H

#include "wgsl/types/type.h"

union wgsl_part {
    int64_t integer; /* within its type's range; a bool is 0 or 1 */
    double real;     /* finite, and exact in its type */
    const struct wgsl_constant *element;
};

/* A scalar, vector or matrix has its numbers as parts, column after column. An array or structure
 * has its elements, or a single NULL if it is all zeros. */
struct wgsl_constant {
    const struct wgsl_type *type;
    union wgsl_part parts[];
};

/* A constant whose parts the caller fills. */
struct wgsl_constant *wgsl_constant_new(struct job *job, const struct wgsl_type *type);

const struct wgsl_constant *wgsl_constant_zero(struct job *job, const struct wgsl_type *type);

/* Whether it is an array or structure of zeros that has no parts. */
static inline bool wgsl_constant_is_null(const struct wgsl_constant *constant)
{
    return !wgsl_is_shaped(constant->type) && !constant->parts[0].element;
}

/* A component, column, element or member. */
const struct wgsl_constant *wgsl_constant_part(struct job *job, const struct wgsl_constant *whole,
                                               uint32_t index);

/* Whether the value lies within an integer type's range. */
bool wgsl_fit_integer(enum wgsl_scalar scalar, int64_t value);

/* Rounds to the nearest value of a float type, which may be an infinity. */
double wgsl_round_float(enum wgsl_scalar scalar, double value);

/* The same, and whether the value lay within the type's finite range. */
bool wgsl_fit_float(enum wgsl_scalar scalar, double value, double *rounded);

/* The encoding of a number of a concrete type. An f16 takes the low half. */
uint32_t wgsl_number_bits(enum wgsl_scalar scalar, union wgsl_part number);

/* The reverse, which may give an infinity or a NaN. */
union wgsl_part wgsl_number_from_bits(enum wgsl_scalar scalar, uint32_t bits);

#endif
