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

static bool is_normal(double number, unsigned width)
{
    double least = width == 16 ? 0x1p-14 : width == 32 ? 0x1p-126 : 0x1p-1022;
    return fabs(number) >= least && fabs(number) < 2 / least;
}

static bool positive_normal(struct operands o)
{
    return o.x > 0 && is_normal(o.x, o.width);
}

static bool small_power(struct operands o)
{
    return positive_normal(o) && fabs(o.y * log2(o.x)) < 10;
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

static bool no_tie_in_16_bits(struct operands o)
{
    double scale = 65535 * fabs(o.x), signed_scale = 32767 * fabs(o.x);

    return all_finite(o) && fabs(fmod(scale, 1) - 0.5) > 0.02 &&
           fabs(fmod(signed_scale, 1) - 0.5) > 0.02;
}

/* A driver may flush a denormal before one instruction and not before another. */
static bool no_denormal(struct operands o)
{
    const double numbers[] = {o.x, o.y, o.z};

    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i] != 0 && fabs(numbers[i]) < 1 && !is_normal(numbers[i], o.width))
            return false;
    }
    return true;
}

static bool plain(struct operands o)
{
    return all_finite(o) && no_denormal(o);
}

static bool normal_quotient(struct operands o)
{
    return is_normal(o.x, o.width) && is_normal(o.y * 2, o.width) && is_normal(o.y, o.width) &&
           is_normal(o.x / o.y, o.width);
}

static bool normal_exp(struct operands o)
{
    return fabs(o.x) < (o.width == 16 ? 9 : 87);
}

static bool normal_scaling(struct operands o)
{
    return is_normal(o.x, o.width) && fabs(o.y) < 127 && is_normal(ldexp(o.x, (int)o.y), o.width);
}

/* Sums of products are then wrong by only a few ULPs of 1. */
static bool near_one(struct operands o)
{
    return no_nan(o) && fmax(fmax(fabs(o.x), fabs(o.y)), fabs(o.z)) <= 2 &&
           fmin(fmin(fabs(o.x), fabs(o.y)), fabs(o.z)) >= 0.25;
}

static bool wide_step(struct operands o)
{
    return near_one(o) && o.y - o.x > 0.5;
}

static bool nonzero_divisor(struct operands o)
{
    return o.y != 0;
}

static bool inner_field(struct operands o)
{
    return o.y + o.z <= o.width;
}

static bool index_of_two(struct operands o)
{
    return o.y < 2;
}

static bool last_index_of_two(struct operands o)
{
    return o.z < 2;
}

static bool fits_u8(struct operands o)
{
    return o.x > -1 && o.x < 256;
}

static bool fits_u64(struct operands o)
{
    return o.x > -1 && o.x < 0x1p64;
}

/* --- The table --- */

/* clang-format off */
#define FORMULA(name, expression) static double name##_of(struct operands o) { return expression; }
#define LIBM(name) FORMULA(name, name(o.x))

LIBM(fabs) LIBM(rint) LIBM(trunc) LIBM(sin) LIBM(cos) LIBM(tan) LIBM(asin) LIBM(acos) LIBM(atan)
LIBM(sinh) LIBM(cosh) LIBM(tanh) LIBM(asinh) LIBM(acosh) LIBM(atanh) LIBM(exp) LIBM(exp2) LIBM(log)
LIBM(log2) LIBM(sqrt)
FORMULA(identity, o.x)
FORMULA(quotient, o.x / o.y)
FORMULA(inverse_sqrt, 1 / sqrt(o.x))
FORMULA(radians, o.x * M_PI / 180)
FORMULA(degrees, o.x * 180 / M_PI)
FORMULA(exp_scale, exp(o.x) * (1 + fabs(o.x) / 3))
FORMULA(sixteen, o.x * 0 + 16)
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
#define COMPOSED(function) {function##_of, 8, 1, 0x1p-21, 0x1p-10} /* a formula of several roundings */
#define PRODUCTS {.ulps = 4, .f16_ulps = 4, .scale = sixteen_of}
#define INTEGERS "u32 i8 u16 i64"
#define EVERY_TYPE .in_every_type = true
#define COMPARISON(name, types, domain) {IR_OP(name), "boolN T T", types, domain}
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
    {IR_GLSL(RoundEven),   "T T",     FLOATS, all_finite,     ULPS(rint, 0, 0)},
    {IR_GLSL(Round),       "T T",     FLOATS, no_tie,         ULPS(rint, 0, 0)},
    {IR_GLSL(Trunc),       "T T",     FLOATS, all_finite,     ULPS(trunc, 0, 0)},
    {IR_OP(QuantizeToF16), "T T",     "f32",  all_finite,     {identity_of, 8192}},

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
    {IR_GLSL(Tanh),  "T T",   SHORT_FLOATS, all_finite,   COMPOSED(tanh)},
    {IR_GLSL(Tan),   "T T",   "f16",        below_one,    INHERITED(tan)},
    {IR_GLSL(Asin),  "T T",   "f16",        below_one,    INHERITED(asin)},
    {IR_GLSL(Acos),  "T T",   "f16",        below_one,    INHERITED(acos)},
    {IR_GLSL(Atan),  "T T",   SHORT_FLOATS, plain,        ULPS(atan, 4096, 5)},
    {IR_GLSL(Sinh),  "T T",   "f16",        half_turn,    INHERITED(sinh)},
    {IR_GLSL(Cosh),  "T T",   "f16",        half_turn,    INHERITED(cosh)},
    {IR_GLSL(Asinh), "T T",   "f16",        half_turn,    INHERITED(asinh)},
    {IR_GLSL(Acosh), "T T",   "f16",        above_one,    INHERITED(acosh)},
    {IR_GLSL(Atanh), "T T",   "f16",        below_one,    INHERITED(atanh)},
    {IR_GLSL(Exp),   "T T",   "f16",        half_turn,    ULPS(exp, 3, 1)},
    {IR_GLSL(Exp2),  "T T",   SHORT_FLOATS, normal_exp,   ULPS(exp2, 3, 1)},
    {IR_GLSL(Log),   "T T",   SHORT_FLOATS, positive_normal, ULPS(log, 3, 3)},
    {IR_GLSL(Log2),  "T T",   SHORT_FLOATS, positive_normal, ULPS(log2, 3, 3)},
    {IR_GLSL(Pow),   "T T T", "f16",        small_power,  INHERITED(pow)},

    {IR_GLSL(Tan),   "T T",   "f32", below_one,   COMPOSED(tan)},
    {IR_GLSL(Asin),  "T T",   "f32", below_one,   {asin_of, 4096, .absolute = 0x1p-125}},
    {IR_GLSL(Acos),  "T T",   "f32", below_one,   ULPS(acos, 4096, 5)},
    {IR_GLSL(Sinh),  "T T",   "f32", half_turn,   COMPOSED(sinh)},
    {IR_GLSL(Cosh),  "T T",   "f32", half_turn,   COMPOSED(cosh)},
    {IR_GLSL(Asinh), "T T",   "f32", half_turn,   COMPOSED(asinh)},
    {IR_GLSL(Acosh), "T T",   "f32", above_one,   COMPOSED(acosh)},
    {IR_GLSL(Atanh), "T T",   "f32", below_one,   COMPOSED(atanh)},
    {IR_GLSL(Exp),   "T T",   "f32", normal_exp,  {exp_of, 3, .scale = exp_scale_of}},
    {IR_GLSL(Pow),   "T T T", "f32", small_power, ULPS(pow, 64, 0)},

    {IR_OP(FAdd),          "T T T",      FLOATS, plain},
    {IR_OP(FSub),          "T T T",      FLOATS, plain},
    {IR_OP(FMul),          "T T T",      FLOATS, plain},
    {IR_OP(FDiv),          "T T T",      FLOATS, normal_quotient, ULPS(quotient, 2.5, 2.5), EVERY_TYPE},
    {IR_GLSL(Sqrt),        "T T",        FLOATS, positive_normal, ULPS(sqrt, 4, 4)},
    {IR_GLSL(InverseSqrt), "T T",        FLOATS, positive_normal, ULPS(inverse_sqrt, 2, 2)},
    {IR_GLSL(Radians),     "T T",        SHORT_FLOATS, moderate, ULPS(radians, 2, 2)},
    {IR_GLSL(Degrees),     "T T",        SHORT_FLOATS, moderate, ULPS(degrees, 2, 2)},
    {IR_GLSL(Floor),       "T T",        FLOATS, plain},
    {IR_GLSL(Ceil),        "T T",        FLOATS, plain},
    {IR_GLSL(Fract),       "T T",        FLOATS, moderate, {.ulps = 1, .f16_ulps = 1}},
    {IR_GLSL(FSign),       "T T",        FLOATS, plain},
    {IR_GLSL(Step),        "T T T",      FLOATS, plain},
    {IR_GLSL(ModfStruct),  "struct<T,T> T",    SHORT_FLOATS, plain},
    {IR_GLSL(FrexpStruct), "struct<T,i32N> T", "f32 f64", plain, EVERY_TYPE},
    {IR_GLSL(Ldexp),       "T T i32N",   "f32 f64", normal_scaling},
    {IR_GLSL(FMix),        "T T T T",    FLOATS, near_one,  PRODUCTS},
    {IR_GLSL(SmoothStep),  "T T T T",    FLOATS, wide_step, {.absolute = 0x1p-20, .f16_absolute = 0x1p-7}},

    {IR_OP(VectorTimesScalar), "Sx3 Sx3 S",         FLOATS, moderate},
    {IR_OP(Dot),               "S Sx3 Sx3",         FLOATS, near_one, PRODUCTS},
    {IR_GLSL(Length),          "S Sx3",             FLOATS, near_one, PRODUCTS},
    {IR_GLSL(Distance),        "S Sx2 Sx2",         "f32",  near_one, PRODUCTS},
    {IR_GLSL(Normalize),       "T T",               FLOATS, near_one, {.ulps = 8, .f16_ulps = 8}},
    {IR_GLSL(Cross),           "Sx3 Sx3 Sx3",       FLOATS, near_one, PRODUCTS},
    {IR_GLSL(FaceForward),     "S S S S",           FLOATS, near_one},
    {IR_GLSL(Reflect),         "T T T",             FLOATS, near_one, PRODUCTS},
    {IR_GLSL(Refract),         "T T T",             FLOATS, near_one, PRODUCTS, .after = "%S_0.5"},
    {IR_OP(Transpose),         "Sx2x3 Sx3x2",       "f32 f16", no_nan, EVERY_TYPE},
    {IR_OP(MatrixTimesScalar), "Sx2x3 Sx2x3 S",     "f32",  moderate},
    {IR_OP(OuterProduct),      "Sx2x3 Sx2 Sx3",     "f32",  moderate},
    {IR_OP(MatrixTimesVector), "Sx2 Sx2x3 Sx3",     FLOATS, near_one, PRODUCTS},
    {IR_OP(VectorTimesMatrix), "Sx3 Sx2 Sx2x3",     "f32",  near_one, PRODUCTS},
    {IR_OP(MatrixTimesMatrix), "Sx2x4 Sx2x3 Sx3x4", "f32",  near_one, PRODUCTS},
    {IR_GLSL(Determinant),     "S Sx2x2",           FLOATS, near_one, PRODUCTS},
    {IR_GLSL(Determinant),     "S Sx4x4",           "f32",  near_one, {.absolute = 0x1p-14}},

    COMPARISON(FOrdEqual, FLOATS, no_denormal),
    COMPARISON(FOrdNotEqual, "f32", no_denormal),
    COMPARISON(FOrdLessThan, FLOATS, no_denormal),
    COMPARISON(FOrdGreaterThan, "f32", no_denormal),
    COMPARISON(FOrdLessThanEqual, "f32", no_denormal),
    COMPARISON(FOrdGreaterThanEqual, "f32", no_denormal),
    COMPARISON(FUnordEqual, "f32", no_denormal),
    COMPARISON(FUnordNotEqual, "f32", no_denormal),
    COMPARISON(FUnordLessThan, "f32", no_denormal),
    COMPARISON(FUnordGreaterThan, "f32", no_denormal),
    COMPARISON(FUnordLessThanEqual, "f32", no_denormal),
    COMPARISON(FUnordGreaterThanEqual, "f32", no_denormal),
    {IR_OP(IsNan), "boolN T", FLOATS, anything},
    {IR_OP(IsInf), "boolN T", FLOATS, anything},

    {IR_GLSL(PackSnorm2x16),    "u32 Sx2", "f32", no_tie_in_16_bits},
    {IR_GLSL(PackUnorm2x16),    "u32 Sx2", "f32", no_tie_in_16_bits},
    {IR_GLSL(UnpackSnorm2x16),  "f32x2 S", "u32", anything, {.ulps = 3}},
    {IR_GLSL(UnpackUnorm2x16),  "f32x2 S", "u32", anything, {.ulps = 3}},
    {IR_GLSL(PackDouble2x32),   "f64 Sx2", "u32", anything},
    {IR_GLSL(UnpackDouble2x32), "u32x2 S", "f64", no_nan},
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

    {IR_OP(ConvertUToF), "f32N T", "u64",        anything},
    {IR_OP(ConvertSToF), "f32N T", "i32 i64",    anything},
    {IR_OP(ConvertFToS), "i32N T", SHORT_FLOATS, fits_i32},
    {IR_OP(ConvertFToU), "u32N T", SHORT_FLOATS, fits_u32},
    {IR_OP(ConvertFToU), "u8N T",  "f32",        fits_u8},
    {IR_OP(ConvertFToU), "u64N T", "f32",        fits_u64},
    {IR_OP(SConvert),    "i32N T", "i8 u16 i64", anything},
    {IR_OP(UConvert),    "u32N T", "i8 u16 u64", anything},
    {IR_OP(FConvert),    "f32N T", "f16",        anything},
    {IR_OP(FConvert),    "f16N T", "f32",        fits_f16, {identity_of, .f16_ulps = 1}},
    {IR_OP(FConvert),    "f32N T", "f64",        anything, {.absolute = 0x1p-126}},
    {IR_OP(FConvert),    "f64N T", "f32 f16",    no_denormal},
    {IR_OP(Bitcast),     "i64 Sx4", "i16",       anything},

    {IR_OP(IAdd),              "T T T",           INTEGERS, anything},
    {IR_OP(ISub),              "T T T",           "i32",    anything},
    {IR_OP(IMul),              "T T T",           INTEGERS, anything},
    {IR_OP(SNegate),           "T T",             "i32",    anything},
    {IR_OP(UDiv),              "T T T",           UNSIGNED, nonzero_divisor},
    {IR_OP(UMod),              "T T T",           "u32",    nonzero_divisor},
    {IR_OP(IAddCarry),         "struct<T,T> T T", "u32 u64", anything},
    {IR_OP(ISubBorrow),        "struct<T,T> T T", "u32",    anything},
    {IR_OP(UMulExtended),      "struct<T,T> T T", UNSIGNED, anything},
    {IR_OP(SMulExtended),      "struct<T,T> T T", "i32 i64", anything},
    {IR_OP(SDot),              "i32 Sx3 Sx3",     "i16",    anything},
    {IR_OP(UDot),              "u32 S S",         "u32",    anything, .after = "PackedVectorFormat4x8BitKHR"},
    {IR_OP(SUDot),             "i32 S S",         "u32",    anything, .after = "PackedVectorFormat4x8BitKHR"},
    {IR_OP(BitwiseOr),         "T T T",           "i32",    anything},
    {IR_OP(BitwiseXor),        "T T T",           "u32",    anything},
    {IR_OP(Not),               "T T",             "u64",    anything},
    {IR_OP(ShiftLeftLogical),  "T T u32N",        INTEGERS, short_shift, EVERY_TYPE},
    {IR_OP(ShiftRightLogical), "T T u32N",        INTEGERS, short_shift},
    {IR_OP(BitFieldUExtract),  "T T u32 u8",      "u32",    inner_field},
    {IR_OP(BitFieldSExtract),  "T T u32 u32",     "i32",    inner_field},
    {IR_OP(BitFieldInsert),    "T T T",           "u32",    anything, .after = "%u32_5 %u32_9"},
    {IR_OP(BitFieldInsert),    "T T T",           "i32",    anything, .after = "%u32_0 %u32_32"},
    {IR_OP(BitReverse),        "T T",             "u32",    anything},
    {IR_OP(BitCount),          "T T",             "i32",    anything},
    COMPARISON(ULessThan, "u32 u8", anything),
    COMPARISON(ULessThanEqual, "u32", anything),
    COMPARISON(UGreaterThan, "u32", anything),
    COMPARISON(UGreaterThanEqual, "u32", anything),
    COMPARISON(INotEqual, "i16", anything),
    COMPARISON(LogicalEqual, "bool", anything),
    COMPARISON(LogicalNotEqual, "bool", anything),
    COMPARISON(LogicalOr, "bool", anything),
    {IR_OP(LogicalAnd), "T T T",    "bool", anything, EVERY_TYPE},
    {IR_OP(LogicalNot), "T T",      "bool", anything},
    {IR_OP(Any),        "bool Sx3", "bool", anything},
    {IR_OP(All),        "bool Sx3", "bool", anything},

    {IR_OP(Select),               "T boolN T T",   "f16", no_nan},
    {IR_OP(CompositeExtract),     "S Sx3",         "u32", anything, .after = "2"},
    {IR_OP(CompositeInsert),      "Sx3 S Sx3",     "u32", anything, .after = "1"},
    {IR_OP(CompositeConstruct),   "Sx4 S Sx2 S",   "u32", anything},
    {IR_OP(VectorShuffle),        "Sx4 Sx2 Sx3",   "u32", anything, .after = "4 1 2 0"},
    {IR_OP(VectorExtractDynamic), "S Sx2 u32",     "u32", index_of_two},
    {IR_OP(VectorInsertDynamic),  "Sx2 Sx2 S u32", "u32", last_index_of_two},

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
