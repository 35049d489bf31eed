/* Constants from other constants: conversions, value constructors and bitcasts. */
#include "wgsl/constants/fold.h"

#include <math.h>

/* Clamps to the integers that both types hold, and then truncates. WGSL
 * #floating-point-conversion. */
static int64_t float_to_integer(double value, enum wgsl_scalar from, enum wgsl_scalar to)
{
    double low = to == WGSL_I32 ? INT32_MIN : 0, high = to == WGSL_I32 ? INT32_MAX : UINT32_MAX;

    if (from == WGSL_F32)
        high = nextafterf((float)(high + 1), 0);
    return (int64_t)fmin(fmax(value, low), high);
}

static union wgsl_part convert(const struct wgsl_fold *fold, union wgsl_part number,
                               enum wgsl_scalar from, enum wgsl_scalar to)
{
    double real = wgsl_is_float(from) ? number.real : (double)number.integer;

    if (to == WGSL_BOOL) {
        number.integer = real != 0;
    } else if (wgsl_is_float(to)) {
        if (!wgsl_fit_float(to, real, &number.real))
            wgsl_fail_range(fold, to);
    } else if (wgsl_is_float(from)) {
        number.integer = float_to_integer(real, from, to);
    } else if (from != WGSL_ABSTRACT_INT) {
        number = wgsl_number_from_bits(to, (uint32_t)number.integer);
    } else if (!wgsl_fit_integer(to, number.integer)) {
        wgsl_fail(fold->reporter, fold->expression->span, "%lld cannot be represented as '%s'",
                  (long long)number.integer,
                  wgsl_type_name(fold->reporter->job, wgsl_scalar_type(to)));
    }
    return number;
}

const struct wgsl_constant *wgsl_fold_conversion(const struct wgsl_fold *fold,
                                                 const struct wgsl_constant *value,
                                                 const struct wgsl_type *type)
{
    if (value->type == type)
        return value;
    struct wgsl_constant *result = wgsl_constant_new(fold->reporter->job, type);
    for (int i = 0; i < type->columns * type->rows; i++)
        result->parts[i] = convert(fold, value->parts[i], value->type->scalar, type->scalar);
    return result;
}

/* WGSL #value-constructor-builtin-function. */
const struct wgsl_constant *wgsl_fold_construction(const struct wgsl_fold *fold)
{
    const struct wgsl_type *type = fold->expression->type;

    if (!fold->expression->count)
        return wgsl_constant_zero(fold->reporter->job, type);
    struct wgsl_constant *result = wgsl_constant_new(fold->reporter->job, type);
    unsigned filled = 0;

    for (unsigned i = 0; i < fold->expression->count; i++) {
        const struct wgsl_constant *part = fold->expression->operands[i]->value;

        if (!wgsl_is_shaped(type))
            result->parts[filled++].element = part;
        else
            for (unsigned row = 0; row < part->type->rows; row++)
                result->parts[filled++] = part->parts[row];
    }
    for (; filled < type->rows; filled++)
        result->parts[filled] = result->parts[0];
    return result;
}

/* WGSL #bitcast-builtin. */
const struct wgsl_constant *wgsl_fold_bitcast(const struct wgsl_fold *fold)
{
    const struct wgsl_type *from = wgsl_operand_type(fold, 0), *to = fold->expression->type;
    struct wgsl_constant *result = wgsl_constant_new(fold->reporter->job, to);
    unsigned from_width = 8 * from->size / from->rows, to_width = 8 * to->size / to->rows;
    uint32_t words[4] = {0};

    for (unsigned i = 0, bit = 0; i < from->rows; i++, bit += from_width)
        words[bit / 32] |= wgsl_number_bits(from->scalar, wgsl_operand_parts(fold, 0)[i])
                           << bit % 32;
    for (unsigned i = 0, bit = 0; i < to->rows; i++, bit += to_width) {
        uint32_t bits = words[bit / 32] >> bit % 32 & UINT32_MAX >> (32 - to_width);

        result->parts[i] = wgsl_number_from_bits(to->scalar, bits);
        if (wgsl_is_float(to->scalar) && !isfinite(result->parts[i].real))
            wgsl_fail(fold->reporter, fold->expression->span,
                      "these bits are an infinity or a NaN, which no constant may be");
    }
    return result;
}
