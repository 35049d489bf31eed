/* Where Vulkan's "Precision of Individual Operations" has an instruction inherit its precision from
 * a formula, that formula is its form. Where it gives a bound, the form has to keep that bound. */
#include "passes/generic/forms.h"

#include "passes/shared/expansions.h"
#include "passes/shared/norm_packing.h"

extern const struct pass pass_atan2_expand, pass_float_abs_bits, pass_float_negate_bits,
    pass_int_builtins_expand, pass_scalar_length, pass_signed_remainder, pass_sincos_polynomial,
    pass_unsigned_to_float;

static ir_id form_of_round(struct pass_context *pass, const struct ir_inst *round)
{
    return ir_is_float(pass_operand_scalar(pass, round)) ? pass_expand_round(pass, round)
                                                         : PASS_KEEP;
}

enum { EXACT = 0, ROUNDS = FORM_ROUNDS, WIDENS = FORM_WIDENS };

/* clang-format off */

/* A comparison is its mirror image, or the negation of its opposite. */
#define COMPARISON(name, mirror, opposite) \
    {IR_OP(name), EXACT, #mirror "(y, x)"}, \
    {IR_OP(name), EXACT, "~" #opposite "(x, y)"}

/* GPUs give the other operand for a NaN, also where they need not, and games count on that. */
#define LESSER  "flushed(y < x | IsNan(x) ? y : x)"
#define GREATER "flushed(y > x | IsNan(x) ? y : x)"

#define WHOLE_AND_FRACTION "t = Trunc(x); pair(x == t ? 0 : x - t, t)"
#define FRACTION_AND_EXPONENT \
    "b = bits(x) << 1 >> point + 1; e = b == 0 ? b : b - (bias - 1); " \
    "pair(b == 0 ? x * 0 : Ldexp(x, -e), e)"

const struct form pass_forms[] = {
    /* --- Moving values --- */
    {IR_OP(CompositeExtract),   .rewrite = form_of_extract},
    {IR_OP(CompositeConstruct), .rewrite = form_of_construct},
    {IR_OP(Bitcast),            .rewrite = form_of_bitcast},
    {IR_OP(Select),             .rewrite = form_of_select},

    /* --- Integers and booleans --- */
    {IR_OP(IAdd),       EXACT, "x - -y"},
    {IR_OP(IAdd),       EXACT, "x - ~y - 1"},
    {IR_OP(BitwiseAnd), EXACT, "~(~x | ~y)"},
    {IR_OP(BitwiseAnd), EXACT, "(x | y) - (x ^ y)"},
    {IR_OP(BitwiseXor), EXACT, "(x | y) & ~(x & y)"},
    {IR_OP(BitwiseXor), EXACT, "x + y - (x & y) * 2"},
    {IR_OP(BitwiseOr),  EXACT, "~(~x & ~y)"},
    {IR_OP(BitwiseOr),  EXACT, "(x ^ y) + (x & y)"},
    {IR_OP(Not),        EXACT, "x ^ -1"},
    {IR_OP(Not),        EXACT, "-1 - x"},
    {IR_OP(IMul),       EXACT, "first(UMulExtended(x, y))"},
    {IR_OP(ISub),       EXACT, "x + -y"},
    {IR_OP(ISub),       EXACT, "~(~x + y)"},
    {IR_OP(SNegate),    EXACT, "~x + 1"},
    {IR_OP(SNegate),    EXACT, "0 - x"},

    {IR_OP(ShiftRightLogical),    EXACT, "n = like(y); ShiftRightArithmetic(x, n) & ~(ShiftRightArithmetic(top_bit, n) * 2)"},
    {IR_OP(ShiftRightLogical),    EXACT, "x / (1 << like(y))"},
    {IR_OP(ShiftLeftLogical),     EXACT, "x * (top_bit >> (~like(y) & width - 1))"},
    {IR_OP(ShiftRightArithmetic), EXACT, "n = like(y); s = top_bit >> n; (x >> n ^ s) - s"},

    {IR_OP(LogicalNot),      EXACT, "x ^ 1"},
    {IR_OP(LogicalNot),      EXACT, "x ? 0 : 1"},
    {IR_OP(LogicalAnd),      EXACT, "x ? y : 0"},
    {IR_OP(LogicalAnd),      EXACT, "~(~x | ~y)"},
    {IR_OP(LogicalOr),       EXACT, "x ? 1 : y"},
    {IR_OP(LogicalOr),       EXACT, "~(~x & ~y)"},
    {IR_OP(LogicalNotEqual), EXACT, "(x | y) & ~(x & y)"},
    {IR_OP(LogicalEqual),    EXACT, "x & y | ~(x | y)"},

    COMPARISON(ULessThan, UGreaterThan, UGreaterThanEqual),
    {IR_OP(ULessThan), EXACT, "SLessThan(x ^ top_bit, y ^ top_bit)"},
    COMPARISON(UGreaterThan, ULessThan, ULessThanEqual),
    COMPARISON(ULessThanEqual, UGreaterThanEqual, UGreaterThan),
    COMPARISON(UGreaterThanEqual, ULessThanEqual, ULessThan),
    COMPARISON(SLessThan, SGreaterThan, SGreaterThanEqual),
    {IR_OP(SLessThan), EXACT, "(x ^ top_bit) < (y ^ top_bit)"},
    COMPARISON(SGreaterThan, SLessThan, SLessThanEqual),
    COMPARISON(SLessThanEqual, SGreaterThanEqual, SGreaterThan),
    COMPARISON(SGreaterThanEqual, SLessThanEqual, SLessThan),
    {IR_OP(IEqual),    EXACT, "~INotEqual(x, y)"},
    {IR_OP(IEqual),    EXACT, "(x ^ y) < 1"},
    {IR_OP(INotEqual), EXACT, "~(x == y)"},
    {IR_OP(INotEqual), EXACT, "(x ^ y) > 0"},

    /* --- Floats --- */
    {IR_OP(FAdd),    EXACT, "x - -y"},
    {IR_OP(FAdd),    EXACT, "Fma(x, 1, y)"},
    {IR_OP(FMul),    EXACT, "Fma(x, y, -0)"},
    {IR_OP(FSub),    EXACT, "x + -y"},
    {IR_OP(FSub),    EXACT, "Fma(y, -1, x)"},
    {IR_OP(FNegate), .pass = &pass_float_negate_bits},
    {IR_OP(FNegate), EXACT, "x * -1"},

    COMPARISON(FOrdLessThan, FOrdGreaterThan, FUnordGreaterThanEqual),
    COMPARISON(FOrdGreaterThan, FOrdLessThan, FUnordLessThanEqual),
    COMPARISON(FOrdLessThanEqual, FOrdGreaterThanEqual, FUnordGreaterThan),
    COMPARISON(FOrdGreaterThanEqual, FOrdLessThanEqual, FUnordLessThan),
    COMPARISON(FUnordLessThan, FUnordGreaterThan, FOrdGreaterThanEqual),
    COMPARISON(FUnordGreaterThan, FUnordLessThan, FOrdLessThanEqual),
    COMPARISON(FUnordLessThanEqual, FUnordGreaterThanEqual, FOrdGreaterThan),
    COMPARISON(FUnordGreaterThanEqual, FUnordLessThanEqual, FOrdLessThan),
    {IR_OP(FOrdEqual),      EXACT, "x <= y & x >= y"},
    {IR_OP(FOrdNotEqual),   EXACT, "x < y | x > y"},
    {IR_OP(FUnordEqual),    EXACT, "~(x < y | x > y)"},
    {IR_OP(FUnordNotEqual), EXACT, "~(x == y)"},
    {IR_OP(IsNan),          FORM_NO_F64, "bits(x) << 1 > 0xff000000"},
    {IR_OP(IsNan),          EXACT, "FUnordNotEqual(x, x)"},
    {IR_OP(IsInf),          EXACT, "x == inf | x == -inf"},

    /* --- Conversions --- */
    {IR_OP(UConvert),    EXACT, "SConvert(x ^ top_bit) + top_bit"},
    {IR_OP(SConvert),    EXACT, "UConvert(x ^ top_bit) - top_bit"},
    {IR_OP(FConvert),    ROUNDS, .rewrite = form_of_half_conversion},
    /* By way of the exponent and a 31-bit integer, whose lowest bit stands for all that are cut off. */
    {IR_OP(FConvert),    ROUNDS | FORM_FLUSHES,
     "e = (bits(x) << 1 >> point + 1) - bias; t = Ldexp(FAbs(x), 1 - e) * 536870912; i = int(t); "
     "m = Ldexp(ConvertSToF(Floor(t) == t ? i : i | 1) * (1 / 1073741824), e); "
     "r = IsNan(x) ? nan : SGreaterThan(e, 127) ? inf : SLessThan(e, -126) ? 0 : m; negative(x) ? -r : r"},
    /* NVIDIA 580 converts the magnitude of the lowest integer as if it were signed. */
    {IR_OP(ConvertSToF), EXACT, "m = ConvertUToF(SAbs(x)); negative(x) ? -FAbs(m) : m"},
    {IR_OP(ConvertUToF), .pass = &pass_unsigned_to_float},
    /* The lowest bit stays, since it may decide the rounding. */
    {IR_OP(ConvertUToF), FORM_ONLY_64, "negative(x) ? ConvertSToF(x >> 1 | x & 1) * 2 : ConvertSToF(x)"},
    {IR_OP(ConvertFToS), EXACT, "m = ConvertFToU(FAbs(x)); x < 0 ? -m : m"},
    {IR_OP(ConvertFToU), EXACT, "t = result_top_bit; x >= t ? ConvertFToS(x - t) ^ t : ConvertFToS(NMax(x, 0))"},
    {IR_OP(QuantizeToF16), ROUNDS,
     "b = bits(x); a = b & 0x7fffffff; r = a + 0xfff + (a >> 13 & 1) & 0xffffe000; "
     "m = a > 0x7f800000 ? a : r >= 0x47800000 ? 0x7f800000 : a < 0x38800000 ? 0 : r; "
     "from_bits(m | b ^ a)"},

    /* --- Division --- */
    /* Half the dividend is not negative, and twice its quotient is at most 1 too low. */
    {IR_OP(UDiv), EXACT, "q = negative(y) ? 0 : SDiv(x >> 1, y) << 1; x - q * y >= y ? q + 1 : q"},
    {IR_OP(SDiv), EXACT, "q = SAbs(x) / SAbs(y); negative(x ^ y) ? -q : q"},
    {IR_OP(UMod), EXACT, "x - x / y * y"},
    {IR_OP(SRem), .pass = &pass_signed_remainder},
    {IR_OP(SMod), .pass = &pass_signed_remainder},
    /* A step of Newton's method for the reciprocal and one for the quotient. Zeros and infinities
     * spoil the steps, and need none. */
    {IR_OP(FDiv), ROUNDS,
     "s = InverseSqrt(FAbs(y)); r = (negative(y) ? -s : s) * s; t = Fma(Fma(-y, r, 1), r, r); "
     "q = x * t; e = Fma(-y, q, x); FAbs(e) < inf ? (e == 0 ? q : Fma(e, t, q)) : x * r"},
    {IR_OP(FRem), ROUNDS, "x - y * Trunc(x / y)"},
    {IR_OP(FMod), ROUNDS, "x - y * Floor(x / y)"},

    /* --- Bits --- */
    {IR_OP(BitFieldUExtract), EXACT, "n = like(z); n == 0 ? 0 : x << width - n - like(y) >> width - n"},
    {IR_OP(BitFieldSExtract), EXACT, "n = like(z); n == 0 ? 0 : ShiftRightArithmetic(x << width - n - like(y), width - n)"},
    {IR_OP(BitFieldInsert),   EXACT, "n = like(w); o = like(z); m = -1 >> width - n << o; n == 0 ? x : x & ~m | y << o & m"},
    {IR_OP(BitReverse),       .rewrite = form_of_bit_reverse},
    /* The counts of 2, 4 and 8 bits; the product adds up the bytes in the highest. */
    {IR_OP(BitCount), EXACT,
     "a = x - (x >> 1 & 0x5555555555555555); m = 0x3333333333333333; b = (a & m) + (a >> 2 & m); "
     "like((b + (b >> 4) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> width - 8)"},
    {IR_GLSL(FindILsb), .pass = &pass_int_builtins_expand},
    {IR_GLSL(FindUMsb), .pass = &pass_int_builtins_expand},
    {IR_GLSL(FindSMsb), .pass = &pass_int_builtins_expand},

    {IR_OP(IAddCarry),  EXACT, "s = x + y; pair(s, s < x ? 1 : 0)"},
    {IR_OP(ISubBorrow), EXACT, "pair(x - y, x < y ? 1 : 0)"},
    /* Long multiplication, with halves for digits. */
    {IR_OP(UMulExtended), EXACT,
     "h = width / 2; m = -1 >> h; a = x >> h; b = x & m; c = y >> h; d = y & m; "
     "t = a * d + (b * d >> h); u = b * c + (t & m); pair(x * y, a * c + (t >> h) + (u >> h))"},
    {IR_OP(SMulExtended), EXACT,
     "p = UMulExtended(x, y); "
     "pair(first(p), second(p) - (negative(x) ? y : 0) - (negative(y) ? x : 0))"},
    {IR_OP(SDot),  .rewrite = form_of_integer_dot},
    {IR_OP(UDot),  .rewrite = form_of_integer_dot},
    {IR_OP(SUDot), .rewrite = form_of_integer_dot},

    /* --- Signs and bounds --- */
    {IR_GLSL(FAbs),  .pass = &pass_float_abs_bits},
    {IR_GLSL(FAbs),  EXACT, "FMax(x, -x)"},
    {IR_GLSL(SAbs),  EXACT, "negative(x) ? -x : x"},
    {IR_GLSL(FSign), EXACT, "x > 0 ? 1 : x < 0 ? -1 : 0"},
    {IR_GLSL(SSign), EXACT, "negative(x) ? -1 : x == 0 ? 0 : 1"},
    {IR_GLSL(Step),  EXACT, "y < x ? 0 : 1"},

    {IR_GLSL(FMin), EXACT, LESSER},
    {IR_GLSL(NMin), EXACT, LESSER},
    {IR_GLSL(UMin), EXACT, "y < x ? y : x"},
    {IR_GLSL(SMin), EXACT, "SLessThan(y, x) ? y : x"},
    {IR_GLSL(FMax), EXACT, GREATER},
    {IR_GLSL(NMax), EXACT, GREATER},
    {IR_GLSL(UMax), EXACT, "x < y ? y : x"},
    {IR_GLSL(SMax), EXACT, "SLessThan(x, y) ? y : x"},

    {IR_GLSL(FClamp), .rewrite = pass_expand_clamp},
    {IR_GLSL(NClamp), .rewrite = pass_expand_clamp},
    {IR_GLSL(UClamp), .rewrite = pass_expand_clamp},
    {IR_GLSL(SClamp), .rewrite = pass_expand_clamp},

    /* --- Parts of a float --- */
    {IR_GLSL(Floor), EXACT, "-Ceil(-x)"},
    /* The sum has no bits for a fraction, so any rounding mode leaves a whole neighbour. */
    {IR_GLSL(Floor), EXACT,
     "a = FAbs(x); t = a + all_whole - all_whole; r = negative(x) ? -t : t; "
     "a < all_whole ? (r > x ? r - 1 : r) : x"},
    {IR_GLSL(Ceil),       EXACT, "-Floor(-x)"},
    {IR_GLSL(Trunc),      EXACT, "t = Floor(FAbs(x)); negative(x) ? -t : t"},
    {IR_GLSL(RoundEven),  .rewrite = form_of_round},
    {IR_GLSL(Round),      ROUNDS, .rewrite = form_of_round},
    {IR_GLSL(Fract),      EXACT, "x - Floor(x)"},
    {IR_GLSL(Modf),       EXACT, WHOLE_AND_FRACTION},
    {IR_GLSL(ModfStruct), EXACT, WHOLE_AND_FRACTION},
    /* The power of two may be no float, so it is applied in halves. */
    {IR_GLSL(Ldexp), WIDENS,
     "n = SClamp(int(y), 2 - 2 * bias, 2 * bias); h = ShiftRightArithmetic(n, 1); "
     "x * from_bits(h + bias << point) * from_bits(n - h + bias << point)"},
    {IR_GLSL(Frexp),       WIDENS, FRACTION_AND_EXPONENT},
    {IR_GLSL(FrexpStruct), WIDENS, FRACTION_AND_EXPONENT},

    /* --- Powers. Drivers compute Exp and Log with Exp2 and Log2, so those two are series. --- */
    {IR_GLSL(Fma),         ROUNDS, "x * y + z"},
    {IR_GLSL(InverseSqrt), ROUNDS, "1 / Sqrt(x)"},
    {IR_GLSL(InverseSqrt), ROUNDS | FORM_NO_F64,
     "r = Exp2(Log2(x) * -0.5); e = 1 - x * r * r; FAbs(e) < 1 ? r + r * e * 0.5 : r"},
    {IR_GLSL(Sqrt), ROUNDS, "1 / InverseSqrt(x)"},
    /* 2^n * e^t, with n whole and |t| <= ln2 / 2. */
    {IR_GLSL(Exp2), ROUNDS,
     "c = x > 250 ? 250 : x < -250 ? -250 : x; n = Floor(c + 0.5); t = (c - n) * ln2; "
     "p = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t * (1 / 720 + t * (1 / 5040))))))); "
     "k = int(n); h = ShiftRightArithmetic(k, 1); "
     "p * from_bits(h + bias << point) * from_bits(k - h + bias << point)"},
    /* x = 2^e * m, with m between the roots of 1/2 and 2, and ln m = 2 atanh((m - 1) / (m + 1)). */
    {IR_GLSL(Log2), ROUNDS,
     "b = bits(x) - 0x3f3504f3; e = ShiftRightArithmetic(b, point); "
     "m = from_bits((b & 0x7fffff) + 0x3f3504f3); s = (m - 1) / (m + 1); q = s * s; c = 2 / ln2; "
     "r = float(e) + s * (c + q * (c / 3 + q * (c / 5 + q * (c / 7 + q * (c / 9))))); "
     "bits(x) << 1 < 0x1000000 ? -inf : x < 0 ? nan : x < inf ? r : x"},
    {IR_GLSL(Exp), ROUNDS, "Exp2(x * (1 / ln2))"},
    {IR_GLSL(Log), ROUNDS, "Log2(x) * ln2"},
    {IR_GLSL(Pow), ROUNDS, "Exp2(y * Log2(x))"},

    /* --- Angles --- */
    {IR_GLSL(Radians), ROUNDS, "x * (pi / 180)"},
    {IR_GLSL(Degrees), ROUNDS, "x * (180 / pi)"},
    {IR_GLSL(Sin),     ROUNDS, .pass = &pass_sincos_polynomial},
    {IR_GLSL(Sin),     ROUNDS, "x == 0 ? x : Cos(x - pi / 2)"},
    {IR_GLSL(Cos),     ROUNDS, .pass = &pass_sincos_polynomial},
    {IR_GLSL(Cos),     ROUNDS, "Sin(pi / 2 - FAbs(x))"},
    {IR_GLSL(Tan),     ROUNDS, "Sin(x) / Cos(x)"},
    /* Two halvings of the angle leave |t| <= tan(pi / 16), where Taylor's series is short. */
    {IR_GLSL(Atan), ROUNDS,
     "a = FAbs(x); u = a > 1 ? 1 / a : a; v = u / (1 + Sqrt(1 + u * u)); t = v / (1 + Sqrt(1 + v * v)); "
     "q = t * t; p = t * (4 - q * (4 / 3 - q * (4 / 5 - q * (4 / 7 - q * (4 / 9))))); "
     "r = a > 1 ? pi / 2 - p : a < 0.0001 ? a : p; negative(x) ? -r : r"},
    {IR_GLSL(Atan2), ROUNDS, .pass = &pass_atan2_expand},
    {IR_GLSL(Asin),  ROUNDS, "Atan2(x, Sqrt((1 - x) * (1 + x)))"},
    {IR_GLSL(Acos),  ROUNDS, "Atan2(Sqrt((1 - x) * (1 + x)), x)"},

    {IR_GLSL(Sinh),  ROUNDS, "(Exp(x) - Exp(-x)) * 0.5"},
    {IR_GLSL(Cosh),  ROUNDS, "(Exp(x) + Exp(-x)) * 0.5"},
    {IR_GLSL(Tanh),  ROUNDS, "e = Exp(FAbs(x) * -2); t = (1 - e) / (1 + e); x < 0 ? -t : t"},
    {IR_GLSL(Asinh), ROUNDS, "t = Log(FAbs(x) + Sqrt(x * x + 1)); x < 0 ? -t : t"},
    {IR_GLSL(Acosh), ROUNDS, "Log(x + Sqrt((x - 1) * (x + 1)))"},
    {IR_GLSL(Atanh), ROUNDS, "Log((1 + x) / (1 - x)) * 0.5"},

    /* --- Interpolation --- */
    {IR_GLSL(FMix),       ROUNDS, "x * (1 - z) + y * z"},
    {IR_GLSL(SmoothStep), ROUNDS, "t = FClamp((z - x) / (y - x), 0, 1); t * t * (3 - 2 * t)"},

    /* --- Vectors --- */
    {IR_OP(CompositeInsert),      .rewrite = form_of_insert},
    {IR_OP(VectorShuffle),        .rewrite = form_of_shuffle},
    {IR_OP(VectorExtractDynamic), .rewrite = form_of_dynamic_extract},
    {IR_OP(VectorInsertDynamic),  .rewrite = form_of_dynamic_insert},
    {IR_OP(Any),                  EXACT, "sum(x)"},
    {IR_OP(All),                  EXACT, "~sum(~x)"},
    {IR_OP(VectorTimesScalar),    ROUNDS, "x * y"},
    {IR_OP(Dot),                  ROUNDS, "sum(x * y)"},

    {IR_GLSL(Length),      ROUNDS, .pass = &pass_scalar_length},
    {IR_GLSL(Length),      ROUNDS, "Sqrt(sum(x * x))"},
    {IR_GLSL(Distance),    ROUNDS, "Length(x - y)"},
    {IR_GLSL(Normalize),   ROUNDS, "x * InverseSqrt(sum(x * x))"},
    {IR_GLSL(Cross),       ROUNDS, "yzx(x * yzx(y) - yzx(x) * y)"},
    {IR_GLSL(FaceForward), ROUNDS, "sum(z * y) < 0 ? x : -x"},
    {IR_GLSL(Reflect),     ROUNDS, "x - 2 * sum(y * x) * y"},
    {IR_GLSL(Refract),     ROUNDS,
     "e = like(z); d = sum(y * x); k = 1 - e * e * (1 - d * d); k < 0 ? 0 : e * x - (e * d + Sqrt(k)) * y"},

    /* --- Matrices --- */
    {IR_OP(Transpose),         .rewrite = form_of_transpose},
    {IR_OP(MatrixTimesScalar), ROUNDS, .rewrite = form_of_matrix_product},
    {IR_OP(OuterProduct),      ROUNDS, .rewrite = form_of_matrix_product},
    {IR_OP(MatrixTimesVector), ROUNDS, .rewrite = form_of_matrix_product},
    {IR_OP(VectorTimesMatrix), ROUNDS, .rewrite = form_of_matrix_product},
    {IR_OP(MatrixTimesMatrix), ROUNDS, .rewrite = form_of_matrix_product},
    {IR_GLSL(Determinant),     ROUNDS, .rewrite = form_of_determinant},
    {IR_GLSL(MatrixInverse),   ROUNDS, .rewrite = form_of_inverse},

    /* --- Packing --- */
    {IR_GLSL(PackHalf2x16), ROUNDS,
     "b = bits(x); a = b & 0x7fffffff; n = a - 0x38000000 + 0xfff + (a >> 13 & 1) >> 13; "
     "h = a > 0x7f800000 ? 0x7e00 : a < 0x38800000 ? int(RoundEven(FAbs(x) * 16777216)) : UMin(n, 0x7c00); "
     "v = h | (b ^ a) >> 16; first(v) | second(v) << 16"},
    {IR_GLSL(UnpackHalf2x16), EXACT,
     "h = vector(x & 0xffff, x >> 16); a = h & 0x7fff; n = (a << 13) + (a < 0x7c00 ? 0x38000000 : 0x70000000); "
     "from_bits((a < 0x400 ? bits(float(a) * (1 / 16777216)) : n) | (h ^ a) << 16)"},
    {IR_GLSL(PackDouble2x32),   EXACT, "Bitcast(x)"},
    {IR_GLSL(UnpackDouble2x32), EXACT, "Bitcast(x)"},
    {IR_GLSL(PackSnorm4x8),     ROUNDS, .rewrite = pass_expand_norm_packing},
    {IR_GLSL(PackUnorm4x8),     ROUNDS, .rewrite = pass_expand_norm_packing},
    {IR_GLSL(PackSnorm2x16),    ROUNDS, .rewrite = pass_expand_norm_packing},
    {IR_GLSL(PackUnorm2x16),    ROUNDS, .rewrite = pass_expand_norm_packing},
    {IR_GLSL(UnpackSnorm4x8),   ROUNDS, .rewrite = pass_expand_norm_packing},
    {IR_GLSL(UnpackUnorm4x8),   ROUNDS, .rewrite = pass_expand_norm_packing},
    {IR_GLSL(UnpackSnorm2x16),  ROUNDS, .rewrite = pass_expand_norm_packing},
    {IR_GLSL(UnpackUnorm2x16),  ROUNDS, .rewrite = pass_expand_norm_packing},

    /* --- Derivatives and sampling --- */
    {IR_OP(DPdx),         ROUNDS, .rewrite = form_of_derivative},
    {IR_OP(DPdy),         ROUNDS, .rewrite = form_of_derivative},
    {IR_OP(Fwidth),       EXACT, "FAbs(DPdx(x)) + FAbs(DPdy(x))"},
    {IR_OP(FwidthFine),   EXACT, "FAbs(DPdxFine(x)) + FAbs(DPdyFine(x))"},
    {IR_OP(FwidthCoarse), EXACT, "FAbs(DPdxCoarse(x)) + FAbs(DPdyCoarse(x))"},

    {IR_OP(ImageSampleProjImplicitLod),     ROUNDS, .rewrite = form_of_projection},
    {IR_OP(ImageSampleProjExplicitLod),     ROUNDS, .rewrite = form_of_projection},
    {IR_OP(ImageSampleProjDrefImplicitLod), ROUNDS, .rewrite = form_of_projection},
    {IR_OP(ImageSampleProjDrefExplicitLod), ROUNDS, .rewrite = form_of_projection},
    {0},
};
/* clang-format on */
