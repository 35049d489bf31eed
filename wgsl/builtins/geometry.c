/* The builtins of linear algebra. They are folded step by step, by the formulas of WGSL
 * #numeric-builtin-functions, since an intermediate result that overflows is an error too. */
#include "wgsl/builtins/rows.h"

#include <math.h>

#define FIRST WGSL_FIRST_GEOMETRY_FUNCTION

static unsigned width(const struct wgsl_fold *fold)
{
    return wgsl_operand_type(fold, 0)->rows;
}

static union wgsl_part dot_of(const struct wgsl_fold *fold, unsigned a, unsigned b)
{
    return wgsl_dot(fold, wgsl_operand_parts(fold, a), 1, wgsl_operand_parts(fold, b), width(fold));
}

static void dot(const struct wgsl_fold *fold, union wgsl_part *result)
{
    *result = dot_of(fold, 0, 1);
}

static union wgsl_part length_of(const struct wgsl_fold *fold, const union wgsl_part *vector)
{
    if (width(fold) == 1)
        return wgsl_real(fold, fabs(vector->real));
    return wgsl_real(fold, sqrt(wgsl_dot(fold, vector, 1, vector, width(fold)).real));
}

static void length(const struct wgsl_fold *fold, union wgsl_part *result)
{
    *result = length_of(fold, wgsl_operand_parts(fold, 0));
}

static void distance(const struct wgsl_fold *fold, union wgsl_part *result)
{
    union wgsl_part difference[4] = {{0}};

    for (unsigned i = 0; i < width(fold); i++)
        difference[i] =
            wgsl_subtract(fold, wgsl_operand_parts(fold, 0)[i], wgsl_operand_parts(fold, 1)[i]);
    *result = length_of(fold, difference);
}

static void normalize(const struct wgsl_fold *fold, union wgsl_part *result)
{
    const union wgsl_part *vector = wgsl_operand_parts(fold, 0);
    double size = length_of(fold, vector).real;

    for (unsigned i = 0; i < width(fold); i++)
        result[i] = wgsl_real(fold, vector[i].real / size);
}

/* a * b - c * d */
static union wgsl_part difference_of_products(const struct wgsl_fold *fold, union wgsl_part a,
                                              union wgsl_part b, union wgsl_part c,
                                              union wgsl_part d)
{
    union wgsl_part first = wgsl_multiply(fold, a, b);
    return wgsl_subtract(fold, first, wgsl_multiply(fold, c, d));
}

static void cross(const struct wgsl_fold *fold, union wgsl_part *result)
{
    const union wgsl_part *a = wgsl_operand_parts(fold, 0), *b = wgsl_operand_parts(fold, 1);

    for (unsigned i = 0; i < 3; i++) {
        unsigned j = (i + 1) % 3, k = (i + 2) % 3;
        result[i] = difference_of_products(fold, a[j], b[k], a[k], b[j]);
    }
}

static void face_forward(const struct wgsl_fold *fold, union wgsl_part *result)
{
    double sign = dot_of(fold, 1, 2).real < 0 ? 1 : -1;

    for (unsigned i = 0; i < width(fold); i++)
        result[i].real = sign * wgsl_operand_parts(fold, 0)[i].real;
}

/* incident * a - normal * b */
static void linear_combination(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b,
                               union wgsl_part *result)
{
    for (unsigned i = 0; i < width(fold); i++)
        result[i] = difference_of_products(fold, wgsl_operand_parts(fold, 0)[i], a,
                                           wgsl_operand_parts(fold, 1)[i], b);
}

static void reflect(const struct wgsl_fold *fold, union wgsl_part *result)
{
    union wgsl_part twice = wgsl_real(fold, 2 * dot_of(fold, 1, 0).real);
    linear_combination(fold, wgsl_real(fold, 1), twice, result);
}

static void refract(const struct wgsl_fold *fold, union wgsl_part *result)
{
    union wgsl_part one = wgsl_real(fold, 1), ratio = wgsl_operand_parts(fold, 2)[0];
    union wgsl_part cosine = dot_of(fold, 1, 0);
    union wgsl_part sine_squared = difference_of_products(fold, one, one, cosine, cosine);
    double k =
        difference_of_products(fold, one, one, wgsl_multiply(fold, ratio, ratio), sine_squared)
            .real;

    if (k < 0) {
        memset(result, 0, width(fold) * sizeof *result);
        return;
    }
    union wgsl_part along = wgsl_multiply(fold, ratio, cosine);
    linear_combination(fold, ratio, wgsl_add(fold, along, wgsl_real(fold, sqrt(k))), result);
}

/* The determinant of the columns from `column` on, and of the rows whose bits are set. */
static union wgsl_part minor_of(const struct wgsl_fold *fold, unsigned column, unsigned rows)
{
    union wgsl_part sum = wgsl_real(fold, !rows);
    bool is_added = true;

    for (unsigned row = 0; row < width(fold); row++) {
        if (!(rows >> row & 1))
            continue;
        union wgsl_part term =
            wgsl_multiply(fold, wgsl_operand_parts(fold, 0)[column * width(fold) + row],
                          minor_of(fold, column + 1, rows & ~(1u << row)));
        sum = is_added ? wgsl_add(fold, sum, term) : wgsl_subtract(fold, sum, term);
        is_added = !is_added;
    }
    return sum;
}

static void determinant(const struct wgsl_fold *fold, union wgsl_part *result)
{
    *result = minor_of(fold, 0, (1u << width(fold)) - 1);
}

static void transpose(const struct wgsl_fold *fold, union wgsl_part *result)
{
    for (unsigned row = 0; row < width(fold); row++) {
        for (unsigned column = 0; column < wgsl_operand_type(fold, 0)->columns; column++)
            *result++ = wgsl_operand_parts(fold, 0)[column * width(fold) + row];
    }
}

/* clang-format off */
const struct wgsl_builtin wgsl_geometry_functions[] = {
    FUNCTION(cross,       {{V3, V3},     V3,  FLOATS,  GLSL(Cross),         .whole = cross}),
    FUNCTION(determinant, {{MNN},        S,   FLOATS,  GLSL(Determinant),   .whole = determinant}),
    FUNCTION(distance,    {{T, T},       S,   FLOATS,  GLSL(Distance),      .whole = distance}),
    FUNCTION(dot,         {{VN, VN},     S,   NUMBERS, OP(Dot), LOWER(DOT), .whole = dot}),
    FUNCTION(faceForward, {{VN, VN, VN}, VN,  FLOATS,  GLSL(FaceForward),   .whole = face_forward}),
    FUNCTION(length,      {{T},          S,   FLOATS,  GLSL(Length),        .whole = length}),
    FUNCTION(normalize,   {{VN},         VN,  FLOATS,  GLSL(Normalize),     .whole = normalize}),
    FUNCTION(reflect,     {{VN, VN},     VN,  FLOATS,  GLSL(Reflect),       .whole = reflect}),
    FUNCTION(refract,     {{VN, VN, S},  VN,  FLOATS,  GLSL(Refract),       .whole = refract}),
    FUNCTION(transpose,   {{MCN},        MNC, FLOATS,  OP(Transpose),       .whole = transpose}),
};
/* clang-format on */
