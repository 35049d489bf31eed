#include "wgsl/constants/constant.h"

#include "base/float_bits.h"

#include <float.h>
#include <math.h>

static struct wgsl_constant *allocate(struct job *job, const struct wgsl_type *type, size_t parts)
{
    struct wgsl_constant *constant =
        job_allocate(job, 1, sizeof *constant + parts * sizeof *constant->parts);

    constant->type = type;
    return constant;
}

struct wgsl_constant *wgsl_constant_new(struct job *job, const struct wgsl_type *type)
{
    return allocate(job, type, wgsl_is_shaped(type) ? type->columns * type->rows : type->count);
}

const struct wgsl_constant *wgsl_constant_zero(struct job *job, const struct wgsl_type *type)
{
    size_t parts = wgsl_is_shaped(type) ? type->columns * type->rows : 1;
    struct wgsl_constant *zero = allocate(job, type, parts);

    memset(zero->parts, 0, parts * sizeof *zero->parts);
    return zero;
}

const struct wgsl_constant *wgsl_constant_part(struct job *job, const struct wgsl_constant *whole,
                                               uint32_t index)
{
    const struct wgsl_type *type = wgsl_part_type(whole->type, index);

    if (wgsl_constant_is_null(whole))
        return wgsl_constant_zero(job, type);
    if (!wgsl_is_shaped(whole->type))
        return whole->parts[index].element;

    struct wgsl_constant *part = wgsl_constant_new(job, type);
    memcpy(part->parts, whole->parts + index * type->rows, type->rows * sizeof *part->parts);
    return part;
}

bool wgsl_fit_integer(enum wgsl_scalar scalar, int64_t value)
{
    if (scalar == WGSL_I32)
        return value >= INT32_MIN && value <= INT32_MAX;
    return scalar != WGSL_U32 || (value >= 0 && value <= UINT32_MAX);
}

double wgsl_round_float(enum wgsl_scalar scalar, double value)
{
    if (scalar == WGSL_F16)
        return float_from_bits(float_to_bits(value, 16), 16);
    return scalar == WGSL_F32 ? (float)value : value;
}

bool wgsl_fit_float(enum wgsl_scalar scalar, double value, double *rounded)
{
    *rounded = wgsl_round_float(scalar, value);
    return fabs(value) <= (scalar == WGSL_F16 ? 65504 : scalar == WGSL_F32 ? FLT_MAX : DBL_MAX);
}

uint32_t wgsl_number_bits(enum wgsl_scalar scalar, union wgsl_part number)
{
    if (wgsl_is_float(scalar))
        return (uint32_t)float_to_bits(number.real, scalar == WGSL_F16 ? 16 : 32);
    return (uint32_t)number.integer;
}

union wgsl_part wgsl_number_from_bits(enum wgsl_scalar scalar, uint32_t bits)
{
    if (wgsl_is_float(scalar))
        return (union wgsl_part){.real = float_from_bits(bits, scalar == WGSL_F16 ? 16 : 32)};
    if (scalar == WGSL_BOOL)
        return (union wgsl_part){.integer = bits != 0};
    return (union wgsl_part){.integer = scalar == WGSL_I32 ? (int64_t)(int32_t)bits : bits};
}
