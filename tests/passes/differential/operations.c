/* The operations, each on operands for which SPIR-V defines it and Vulkan bounds its error. */
#include "tests/passes/differential/operation.h"

#include <math.h>

/* --- Domains --- */

static bool anything(struct operands o)
{
    (void)o;
    return true;
}

static bool all_finite(struct operands o)
{
    return isfinite(o.x) && isfinite(o.y) && isfinite(o.z);
}

static bool no_nan(struct operands o)
{
    return !isnan(o.x) && !isnan(o.y) && !isnan(o.z);
}

/* No product of two overflows, or comes near the denormals. */
static bool moderate(struct operands o)
{
    double limit = o.width == 16 ? 0x1p6 : 0x1p40;

    return no_nan(o) && fmax(fmax(fabs(o.x), fabs(o.y)), fabs(o.z)) <= limit &&
           fmin(fmin(fabs(o.x), fabs(o.y)), fabs(o.z)) >= 1 / limit;
}

static bool ordered_bounds(struct operands o)
{
    return all_finite(o) && o.y < o.z;
}

static bool natural_division(struct operands o)
{
    return o.x >= 0 && o.y > 0;
}

static bool signed_division(struct operands o)
{
    return o.y != 0 && (o.y != -1 || o.x > -ldexp(1, (int)o.width - 1));
}

static bool short_shift(struct operands o)
{
    return o.y < o.width;
}

static bool fits_u32(struct operands o)
{
    return o.x > -1 && o.x < 0x1p32;
}

static bool fits_i32(struct operands o)
{
    return fabs(o.x) < 0x1p31;
}

static bool fits_f16(struct operands o)
{
    return fabs(o.x) <= 65504;
}

static bool half_turn(struct operands o)
{
    return fabs(o.x) <= M_PI;
}

static bool below_one(struct operands o)
{
    return fabs(o.x) < 1;
}

static bool above_one(struct operands o)
{
    return o.x > 1 && o.x < 100;
}

static bool positive(struct operands o)
{
    return o.x > 0 && isfinite(o.x);
}

static bool small_power(struct operands o)
{
    return positive(o) && fabs(o.y * log2(o.x)) < 10;
}

static bool normal_point(struct operands o)
{
    double least = o.width == 16 ? 0x1p-14 : 0x1p-126;
    return all_finite(o) && fabs(o.x) >= least && fabs(o.y) >= least && fabs(o.x / o.y) >= least;
}

/* The formula for a remainder jumps where the quotient is nearly whole. */
static bool clear_quotient(struct operands o)
{
    double quotient = fabs(o.x / o.y), distance = fabs(quotient - rint(quotient));
    double error = quotient * (o.width == 16 ? 0x1p-8 : o.width == 32 ? 0x1p-20 : 0x1p-48);

    return moderate(o) && error < 0.25 && (fmod(o.x, o.y) == 0 || distance > error);
}

/* Round and the packing of bytes may send a half either way. */
static bool is_tie(double number)
{
    return fabs(number - floor(number) - 0.5) < 0.001;
}

static bool no_tie(struct operands o)
{
    return all_finite(o) && !is_tie(o.x);
}

static bool no_tie_in_a_byte(struct operands o)
{
    return all_finite(o) && !is_tie(o.x * 127) && !is_tie(o.x * 255);
}

/* --- The table --- */

/* clang-format off */
#define FORMULA(name, expression) static double name##_of(struct operands o) { return expression; }
#define LIBM(name) FORMULA(name, name(o.x))

LIBM(fabs) LIBM(rint) LIBM(trunc) LIBM(sin) LIBM(cos) LIBM(tan) LIBM(asin) LIBM(acos) LIBM(atan)
LIBM(sinh) LIBM(cosh) LIBM(tanh) LIBM(asinh) LIBM(acosh) LIBM(atanh) LIBM(exp) LIBM(exp2) LIBM(log)
LIBM(log2)
FORMULA(negation, -o.x)
FORMULA(distance, fabs(o.x - o.y))
FORMULA(product, o.x * o.y)
FORMULA(fma, fma(o.x, o.y, o.z))
FORMULA(remainder, fmod(o.x, o.y))
FORMULA(modulo, o.x - o.y * floor(o.x / o.y))
FORMULA(pow, pow(o.x, o.y))
FORMULA(atan2, atan2(o.x, o.y))

#define FLOATS "f16 f32 f64"
#define SHORT_FLOATS "f16 f32" /* GLSL.std.450's transcendental functions take no doubles */
#define SIGNED "i8 i16 i32 i64"
#define UNSIGNED "u8 u16 u32 u64"

#define ULPS(function, in_f32, in_f16) {function##_of, in_f32, in_f16}
#define ABSOLUTE(function) {function##_of, .absolute = 0x1p-22, .f16_absolute = 0x1p-10}
#define INHERITED(function) {function##_of, 1, 1, .f16_absolute = 0x1p-10} /* from a formula */
#define SUBGROUP .before = "%u32_3"
#define REDUCE .before = "%u32_3 Reduce"

const struct operation operations[] = {
    {IR_OP(FNegate),       "T T",     FLOATS, no_nan,         ULPS(negation, 0, 0)},
    {IR_GLSL(FAbs),        "T T",     FLOATS, no_nan,         ULPS(fabs, 0, 0)},
    {IR_GLSL(Length),      "S S",     FLOATS, all_finite,     ULPS(fabs, 0, 0)},
    {IR_GLSL(Distance),    "S S S",   FLOATS, moderate,       ULPS(distance, 1, 1)},
    {IR_GLSL(Fma),         "T T T T", FLOATS, moderate,       {fma_of, 2, 2, .scale = product_of},
     .in_vertex_stage = true},
    {IR_OP(FRem),          "T T T",   FLOATS, clear_quotient, {remainder_of, 1, 1, .scale = fabs_of}},
    {IR_OP(FMod),          "T T T",   FLOATS, clear_quotient, {modulo_of, 1, 1, .scale = fabs_of}},
    {IR_GLSL(RoundEven),   "T T",     "f64",  all_finite,     ULPS(rint, 0, 0)},
    {IR_GLSL(Round),       "T T",     "f64",  no_tie,         ULPS(rint, 0, 0)},
    {IR_GLSL(Trunc),       "T T",     "f64",  all_finite,     ULPS(trunc, 0, 0)},
    {IR_OP(QuantizeToF16), "T T",     "f32",  all_finite},

    {IR_GLSL(FMin),   "T T T",   FLOATS, no_nan},
    {IR_GLSL(FMax),   "T T T",   FLOATS, no_nan},
    {IR_GLSL(FClamp), "T T T T", FLOATS, ordered_bounds},
    {IR_GLSL(FClamp), "T T",     "f16",  no_nan, .after = "%T_0 %T_1"},
    {IR_GLSL(NMin),   "T T T",   FLOATS, anything},
    {IR_GLSL(NMax),   "T T T",   FLOATS, anything},
    {IR_GLSL(NClamp), "T T T T", FLOATS, ordered_bounds},
    {IR_GLSL(NClamp), "T T",     "f16",  anything, .after = "%T_0 %T_1"},

    {IR_GLSL(Sin),   "T T",   SHORT_FLOATS, half_turn,    ABSOLUTE(sin)},
    {IR_GLSL(Cos),   "T T",   SHORT_FLOATS, half_turn,    ABSOLUTE(cos)},
    {IR_GLSL(Atan2), "T T T", SHORT_FLOATS, normal_point, ULPS(atan2, 4096, 5)},
    {IR_GLSL(Tanh),  "T T",   SHORT_FLOATS, all_finite,   INHERITED(tanh)},
    {IR_GLSL(Tan),   "T T",   "f16",        below_one,    INHERITED(tan)},
    {IR_GLSL(Asin),  "T T",   "f16",        below_one,    INHERITED(asin)},
    {IR_GLSL(Acos),  "T T",   "f16",        below_one,    INHERITED(acos)},
    {IR_GLSL(Atan),  "T T",   "f16",        all_finite,   ULPS(atan, 4096, 5)},
    {IR_GLSL(Sinh),  "T T",   "f16",        half_turn,    INHERITED(sinh)},
    {IR_GLSL(Cosh),  "T T",   "f16",        half_turn,    INHERITED(cosh)},
    {IR_GLSL(Asinh), "T T",   "f16",        half_turn,    INHERITED(asinh)},
    {IR_GLSL(Acosh), "T T",   "f16",        above_one,    INHERITED(acosh)},
    {IR_GLSL(Atanh), "T T",   "f16",        below_one,    INHERITED(atanh)},
    {IR_GLSL(Exp),   "T T",   "f16",        half_turn,    ULPS(exp, 3, 1)},
    {IR_GLSL(Exp2),  "T T",   "f16",        half_turn,    ULPS(exp2, 3, 1)},
    {IR_GLSL(Log),   "T T",   "f16",        positive,     ULPS(log, 3, 3)},
    {IR_GLSL(Log2),  "T T",   "f16",        positive,     ULPS(log2, 3, 3)},
    {IR_GLSL(Pow),   "T T T", "f16",        small_power,  INHERITED(pow)},

    {IR_GLSL(PackSnorm4x8),   "u32 Sx4", "f32",     no_tie_in_a_byte},
    {IR_GLSL(PackUnorm4x8),   "u32 Sx4", "f32",     no_tie_in_a_byte},
    {IR_GLSL(UnpackSnorm4x8), "f32x4 S", "u32",     anything, {.ulps = 3}},
    {IR_GLSL(UnpackUnorm4x8), "f32x4 S", "u32",     anything, {.ulps = 3}},
    {IR_GLSL(PackHalf2x16),   "u32 Sx2", "f32",     fits_f16},
    {IR_GLSL(UnpackHalf2x16), "f32x2 S", "u32",     anything},
    {IR_OP(Bitcast),          "u16x4 S", "u64 f64", no_nan},
    {IR_OP(Bitcast),          "T T",     "u32 f32", no_nan},

    {IR_OP(ConvertUToF), "f16N T", "u16 u32",    fits_f16},
    {IR_OP(ConvertUToF), "f32N T", "u8 u16 u32", anything},
    {IR_OP(ConvertUToF), "f64N T", "u32",        anything},
    {IR_OP(ConvertSToF), "f16N T", "i8 i16",     anything},
    {IR_OP(ConvertFToS), "i32N T", "f64",        fits_i32},
    {IR_OP(ConvertFToU), "u32N T", "f64",        fits_u32},

    {IR_OP(SDiv),                 "T T T",      SIGNED,   signed_division},
    {IR_OP(SRem),                 "T T T",      SIGNED,   natural_division},
    {IR_OP(SMod),                 "T T T",      SIGNED,   natural_division},
    {IR_GLSL(SAbs),               "T T",        SIGNED,   anything},
    {IR_GLSL(SSign),              "T T",        SIGNED,   anything},
    {IR_GLSL(SMin),               "T T T",      SIGNED,   anything},
    {IR_GLSL(SMax),               "T T T",      SIGNED,   anything},
    {IR_GLSL(SClamp),             "T T T T",    SIGNED,   ordered_bounds},
    {IR_GLSL(UMin),               "T T T",      UNSIGNED, anything},
    {IR_GLSL(UMax),               "T T T",      UNSIGNED, anything},
    {IR_GLSL(UClamp),             "T T T T",    UNSIGNED, ordered_bounds},
    {IR_GLSL(FindILsb),           "T T",        "u32",    anything},
    {IR_GLSL(FindUMsb),           "T T",        "u32",    anything},
    {IR_GLSL(FindSMsb),           "T T",        "i32",    anything},
    {IR_OP(BitwiseAnd),           "T T T",      UNSIGNED, anything},
    {IR_OP(ShiftRightArithmetic), "T T u32N",   SIGNED,   short_shift},
    {IR_OP(SLessThan),            "boolN T T",  SIGNED,   anything},
    {IR_OP(SLessThanEqual),       "boolN T T",  SIGNED,   anything},
    {IR_OP(SGreaterThan),         "boolN T T",  SIGNED,   anything},
    {IR_OP(SGreaterThanEqual),    "boolN T T",  SIGNED,   anything},
    {IR_OP(IEqual),               "boolN T",    SIGNED,   anything, .after = "%T_0"},
    {IR_OP(Select),               "T bool T T", "u32",    anything},

    {IR_OP(GroupNonUniformFMin),           "T T", "f16",     all_finite, REDUCE},
    {IR_OP(GroupNonUniformFMax),           "T T", "f16",     all_finite, REDUCE},
    {IR_OP(GroupNonUniformBroadcast),      "T T", "f16",     no_nan,     SUBGROUP, .after = "%u32_1"},
    {IR_OP(GroupNonUniformBroadcastFirst), "T T", "u32 u64", anything,   SUBGROUP},
};
/* clang-format on */

const size_t operation_count = COUNT_OF(operations);
