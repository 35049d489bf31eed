/* The numeric and logical builtins that treat each component alike. WGSL
 * #numeric-builtin-functions and #logical-builtin-functions. */
#include "wgsl/builtins/rows.h"

#include <math.h>

#define FIRST WGSL_FIRST_MATH_FUNCTION

static double degrees(double x)
{
    return x * 57.295779513082322865;
}

static double radians(double x)
{
    return x * 0.017453292519943295474;
}

static double fract(double x)
{
    return x - floor(x);
}

static double inverse_sqrt(double x)
{
    return 1 / sqrt(x);
}

static double saturate(double x)
{
    return fmin(fmax(x, 0), 1);
}

static union wgsl_part absolute(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    if (wgsl_is_float(fold->scalar))
        return wgsl_real(fold, fabs(x[0].real));
    if (x[0].integer >= 0 || x[0].integer == INT64_MIN)
        return x[0];
    return wgsl_subtract(fold, (union wgsl_part){0}, x[0]);
}

static union wgsl_part sign(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    union wgsl_part zero = {0};
    int result = wgsl_less(fold, zero, x[0]) - wgsl_less(fold, x[0], zero);

    return wgsl_is_float(fold->scalar) ? wgsl_real(fold, result) : (union wgsl_part){result};
}

static union wgsl_part minimum(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return x[wgsl_less(fold, x[1], x[0])];
}

static union wgsl_part maximum(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return x[wgsl_less(fold, x[0], x[1])];
}

/* WGSL #clamp. */
static void check_clamp(const struct wgsl_fold *fold)
{
    const struct wgsl_constant *low = wgsl_known(fold, 1), *high = wgsl_known(fold, 2);

    for (unsigned i = 0; low && high && i < low->type->rows; i++) {
        if (wgsl_less(fold, high->parts[i], low->parts[i]))
            wgsl_fail(fold->reporter, fold->expression->span,
                      "the low bound of 'clamp' is above its high bound");
    }
}

static union wgsl_part clamp(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return minimum(fold, (union wgsl_part[]){maximum(fold, x), x[2]});
}

static union wgsl_part step(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_real(fold, x[0].real <= x[1].real);
}

/* WGSL #smoothstep-builtin. */
static void check_smoothstep(const struct wgsl_fold *fold)
{
    const struct wgsl_constant *first = wgsl_known(fold, 0), *second = wgsl_known(fold, 1);

    for (unsigned i = 0; first && second && i < first->type->rows; i++) {
        if (first->parts[i].real == second->parts[i].real)
            wgsl_fail(fold->reporter, fold->expression->span,
                      "the edges of 'smoothstep' must differ");
    }
}

static union wgsl_part smoothstep(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    double distance = wgsl_subtract(fold, x[2], x[0]).real;
    double width = wgsl_subtract(fold, x[1], x[0]).real;
    double t = saturate(wgsl_real(fold, distance / width).real);

    return wgsl_real(fold, t * t * (3 - 2 * t));
}

static union wgsl_part mix(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_dot(fold, x, 1, (union wgsl_part[]){wgsl_real(fold, 1 - x[2].real), x[2]}, 2);
}

static union wgsl_part multiply_add(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_add(fold, wgsl_multiply(fold, x[0], x[1]), x[2]);
}

static union wgsl_part angle(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_real(fold, atan2(x[0].real, x[1].real));
}

/* The domain is that of exp2(y * log2(x)). WGSL #pow-builtin. */
static union wgsl_part power(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    bool is_defined = x[0].real > 0 || (x[0].real == 0 && x[1].real > 0);
    return wgsl_real(fold, is_defined ? pow(x[0].real, x[1].real) : NAN);
}

/* WGSL #ldexp-builtin. */
static void check_exponent(const struct wgsl_fold *fold)
{
    int bias = fold->scalar == WGSL_F16 ? 15 : fold->scalar == WGSL_F32 ? 127 : 1023;
    wgsl_check_range(fold, 1, "the exponent", INT64_MIN, bias + 1);
}

static union wgsl_part load_exponent(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_real(fold, ldexp(x[0].real, (int)MAX(x[1].integer, INT16_MIN)));
}

static union wgsl_part quantize(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    union wgsl_part result;

    if (!wgsl_fit_float(WGSL_F16, x[0].real, &result.real))
        wgsl_fail_range(fold, WGSL_F16);
    return result;
}

/* frexp and modf. */
static void split(const struct wgsl_fold *fold, union wgsl_part *result)
{
    const struct wgsl_type *type = fold->expression->type;
    struct wgsl_constant *fraction = wgsl_constant_new(fold->reporter->job, type->members[0].type);
    struct wgsl_constant *rest = wgsl_constant_new(fold->reporter->job, type->members[1].type);

    for (unsigned i = 0; i < fraction->type->rows; i++) {
        double value = wgsl_operand_parts(fold, 0)[i].real;
        int exponent;

        if (type->builtin == WGSL_WORD_modf) {
            fraction->parts[i].real = modf(value, &rest->parts[i].real);
        } else {
            fraction->parts[i].real = frexp(value, &exponent);
            rest->parts[i].integer = exponent;
        }
    }
    result[0].element = fraction;
    result[1].element = rest;
}

static union wgsl_part choose(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    (void)fold;
    return x[x[2].integer];
}

static unsigned count_true(const struct wgsl_fold *fold)
{
    unsigned count = 0;

    for (unsigned i = 0; i < wgsl_operand_type(fold, 0)->rows; i++)
        count += (unsigned)wgsl_operand_parts(fold, 0)[i].integer;
    return count;
}

static void all(const struct wgsl_fold *fold, union wgsl_part *result)
{
    result->integer = count_true(fold) == wgsl_operand_type(fold, 0)->rows;
}

static void any(const struct wgsl_fold *fold, union wgsl_part *result)
{
    result->integer = count_true(fold) > 0;
}

/* clang-format off */
#define UNARY(word, instruction, function) \
    FUNCTION(word, {{T}, T, FLOATS, GLSL(instruction), .math = function})

const struct wgsl_builtin wgsl_math_functions[] = {
    UNARY(acos, Acos, acos),
    UNARY(acosh, Acosh, acosh),
    UNARY(asin, Asin, asin),
    UNARY(asinh, Asinh, asinh),
    UNARY(atan, Atan, atan),
    UNARY(atanh, Atanh, atanh),
    UNARY(ceil, Ceil, ceil),
    UNARY(cos, Cos, cos),
    UNARY(cosh, Cosh, cosh),
    UNARY(degrees, Degrees, degrees),
    UNARY(exp, Exp, exp),
    UNARY(exp2, Exp2, exp2),
    UNARY(floor, Floor, floor),
    UNARY(fract, Fract, fract),
    UNARY(inverseSqrt, InverseSqrt, inverse_sqrt),
    UNARY(log, Log, log),
    UNARY(log2, Log2, log2),
    UNARY(radians, Radians, radians),
    UNARY(round, RoundEven, nearbyint),
    UNARY(sin, Sin, sin),
    UNARY(sinh, Sinh, sinh),
    UNARY(sqrt, Sqrt, sqrt),
    UNARY(tan, Tan, tan),
    UNARY(tanh, Tanh, tanh),
    UNARY(trunc, Trunc, trunc),

    FUNCTION(abs,   {{T},       T, NUMBERS, {IR_GLSL(FAbs), IR_GLSL(SAbs)}, .each = absolute}),
    FUNCTION(atan2, {{T, T},    T, FLOATS,  GLSL(Atan2),             .each = angle}),
    FUNCTION(fma,   {{T, T, T}, T, FLOATS,  GLSL(Fma),               .each = multiply_add}),
    FUNCTION(max,   {{T, T},    T, NUMBERS, GLSLS(NMax, SMax, UMax), .each = maximum}),
    FUNCTION(min,   {{T, T},    T, NUMBERS, GLSLS(NMin, SMin, UMin), .each = minimum}),
    FUNCTION(pow,   {{T, T},    T, FLOATS,  GLSL(Pow),               .each = power}),
    FUNCTION(step,  {{T, T},    T, FLOATS,  GLSL(Step),              .each = step}),
    FUNCTION(sign,  {{T}, T, SIGNED_NUMBERS, {IR_GLSL(FSign), IR_GLSL(SSign)}, .each = sign}),
    FUNCTION(mix,   {{T, T, T},   T,  FLOATS, GLSL(FMix),               .each = mix},
                    {{VN, VN, S}, VN, FLOATS, GLSL(FMix), LOWER(SPLAT), .each = mix}),
    FUNCTION(clamp, {{T, T, T}, T, NUMBERS, GLSLS(NClamp, SClamp, UClamp), LOWER(CLAMP),
                     .each = clamp, .check = check_clamp}),
    FUNCTION(saturate, {{T}, T, FLOATS, GLSL(NClamp), LOWER(SATURATE), .math = saturate}),
    FUNCTION(smoothstep, {{T, T, T}, T, FLOATS, GLSL(SmoothStep), LOWER(SMOOTHSTEP),
                          .each = smoothstep, .check = check_smoothstep}),
    FUNCTION(quantizeToF16, {{T}, T, ONLY(F32), OP(QuantizeToF16), .each = quantize}),
    FUNCTION(ldexp, {{T, PATTERN(T_EXPONENT)}, T, FLOATS, GLSL(Ldexp), .each = load_exponent,
                     .check = check_exponent}),
    FUNCTION(frexp, {{T}, PATTERN(FREXP_RESULT), FLOATS, GLSL(FrexpStruct), .whole = split}),
    FUNCTION(modf,  {{T}, PATTERN(MODF_RESULT),  FLOATS, GLSL(ModfStruct),  .whole = split}),

    FUNCTION(all, {{VN}, S, ONLY(BOOL), OP(All), .whole = all}, {{S}, S, ONLY(BOOL), .whole = all}),
    FUNCTION(any, {{VN}, S, ONLY(BOOL), OP(Any), .whole = any}, {{S}, S, ONLY(BOOL), .whole = any}),
    FUNCTION(select, {{T, T, T_BOOL}, T,  SCALARS, OP(Select), LOWER(SELECT), .each = choose},
                     {{VN, VN, BOOL}, VN, SCALARS, OP(Select), LOWER(SELECT), .each = choose}),
};
/* clang-format on */
