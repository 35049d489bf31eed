/* Comparisons, arithmetic and conversions. */
#include "audit/generate/signatures.h"

enum {
    INTEGERS = SCALARS_INTEGER,
    UNSIGNED = SCALAR(U8) | SCALAR(U16) | SCALAR(U32) | SCALAR(U64),
    FLOATS = SCALARS_FLOAT,
    BOOLEANS = SCALAR(BOOL),

    /* VUID-StandaloneSpirv-Base-04781, and GLSL.std.450's own limits. */
    WORDS = SCALAR(U32) | SCALAR(I32),
    UP_TO_32_BITS = SCALAR(F16) | SCALAR(F32),
};

static struct value convert(struct generator *g, const struct signature *signature, ir_id type)
{
    enum ir_scalar to = random_scalar(g, SCALARS_ALL & ~(1u << ir_scalar_of(g->b, type)));
    struct value value = pool_pick(g, type);

    (void)signature;
    return value_convert(g, value, ir_type_like(g->b, to, type));
}

/* Through another type and back. */
static struct value narrow(struct generator *g, const struct signature *signature, ir_id type)
{
    return value_convert(g, convert(g, signature, type), type);
}

/* An integer becomes a float between 1/2 and 2, of either sign. */
static ir_id as_float(struct ir_builder *b, enum ir_scalar to, ir_id bits)
{
    uint64_t half = to == IR_F16 ? 0x3800 : to == IR_F32 ? 0x3f000000 : UINT64_C(0x3fe) << 52;
    ir_id x = ir_bitcast(b, ir_integer(ir_width(to), false), bits);

    x = ir_with_bits(b, IR_OP(BitwiseAnd), x, ir_all_bits(to) ^ UINT64_C(1) << (ir_width(to) - 2));
    return ir_bitcast(b, to, ir_with_bits(b, IR_OP(BitwiseOr), x, half));
}

static struct value bitcast(struct generator *g, const struct signature *signature, ir_id type)
{
    struct ir_builder *b = g->b;
    enum ir_scalar from = ir_scalar_of(b, type), to = random_scalar(g, signature->scalars);
    unsigned bits = MAX(ir_width(from), ir_width(to));
    bool has_integers = g->features.scalars >> ir_integer(ir_width(to), false) & 1 ||
                        g->features.scalars >> ir_integer(ir_width(to), true) & 1;

    /* The wider side is a scalar, and the other has as many bits. */
    if (bits > IR_COMPONENT_LIMIT * MIN(ir_width(from), ir_width(to)) ||
        (ir_is_float(to) && !has_integers && to != IR_F32))
        return convert(g, signature, type);
    if (ir_width(from) != ir_width(to))
        type = ir_type(b, from, bits / ir_width(from));

    /* The sign of a zero is the driver's choice. */
    struct value value = pool_pick_exact(g, type);
    return (struct value){ir_is_float(to) ? as_float(b, to, value.id) : ir_bitcast(b, to, value.id),
                          1, value.is_inexact || ir_is_float(from)};
}

static struct value saturate(struct generator *g, const struct signature *signature, ir_id type)
{
    struct value value = pool_pick(g, type);
    ir_id zero = ir_number_like(g->b, type, 0), one = ir_number_like(g->b, type, 1);

    return (struct value){ir_ternary(g->b, signature->op, value.id, zero, one), 0,
                          value.is_inexact};
}

/* Compilers fuse the two. */
static struct value add_to_product(struct generator *g, const struct signature *signature,
                                   ir_id type)
{
    struct ir_builder *b = g->b;
    int room = (greatest_magnitude(ir_scalar_of(b, type)) - 1) / 2;
    struct value x = pool_pick_up_to(g, type, room), y = pool_pick_up_to(g, type, room);
    struct value z = pool_pick_up_to(g, type, room);
    ir_id sum = ir_binary(b, signature->op, ir_multiply(b, x.id, y.id), z.id);

    return (struct value){sum, MAX(x.magnitude + y.magnitude, z.magnitude) + 1,
                          signature->flags & ROUNDS || x.is_inexact || y.is_inexact ||
                              z.is_inexact};
}

#define COMPARES(name, scalars)                                                                    \
    {                                                                                              \
        IR_OP(name), 2, scalars, {ANY, ANY}, .result = RESULT_BOOLEANS                             \
    }

const struct signature comparison_signatures[] = {
    COMPARES(IEqual, INTEGERS),
    COMPARES(INotEqual, INTEGERS),
    COMPARES(ULessThan, INTEGERS),
    COMPARES(ULessThanEqual, INTEGERS),
    COMPARES(UGreaterThan, INTEGERS),
    COMPARES(UGreaterThanEqual, INTEGERS),
    COMPARES(SLessThan, INTEGERS),
    COMPARES(SLessThanEqual, INTEGERS),
    COMPARES(SGreaterThan, INTEGERS),
    COMPARES(SGreaterThanEqual, INTEGERS),
    COMPARES(FOrdEqual, FLOATS),
    COMPARES(FOrdNotEqual, FLOATS),
    COMPARES(FOrdLessThan, FLOATS),
    COMPARES(FOrdLessThanEqual, FLOATS),
    COMPARES(FOrdGreaterThan, FLOATS),
    COMPARES(FOrdGreaterThanEqual, FLOATS),
    COMPARES(FUnordEqual, FLOATS),
    COMPARES(FUnordNotEqual, FLOATS),
    COMPARES(FUnordLessThan, FLOATS),
    COMPARES(FUnordLessThanEqual, FLOATS),
    COMPARES(FUnordGreaterThan, FLOATS),
    COMPARES(FUnordGreaterThanEqual, FLOATS),
    {0},
};

#define DOT_PRODUCT(name, scalars, ...)                                                            \
    {                                                                                              \
        IR_OP(name), 1, scalars, {__VA_ARGS__}, .components = 1,                                   \
                                                .features = 1u << IR_FEATURE_INTEGER_DOT_PRODUCT   \
    }
#define DERIVATIVE(name)                                                                           \
    {                                                                                              \
        IR_OP(name), 12, SCALAR(F32), {ANY}, 1, 2, ROUNDS | NEEDS_UNIFORM_FLOW,                    \
            .stages = IR_STAGE_FRAGMENT                                                            \
    }
#define PACK(name, operand, count)                                                                 \
    {                                                                                              \
        IR_GLSL(name), 1, SCALAR(F32), {operand}, 0, 0, ROUNDS, RESULT_WORD, count                 \
    }
#define UNPACK(name, operand, result)                                                              \
    {                                                                                              \
        IR_GLSL(name), 2, WORDS, {operand}, 0, 1, ROUNDS, result, 1                                \
    }

const struct signature arithmetic_signatures[] = {
    {IR_OP(UConvert), 24, SCALARS_ALL, .build = convert},
    {IR_OP(SConvert), 8, SCALARS_NUMBER, .build = narrow},
    {IR_OP(Bitcast), 8, SCALARS_NUMBER, .build = bitcast},
    {IR_OP(Select), 16, SCALARS_ALL, {CONDITION, ANY, ANY}, 1},

    {IR_OP(LogicalAnd), 3, BOOLEANS, {ANY, ANY}},
    {IR_OP(LogicalOr), 3, BOOLEANS, {ANY, ANY}},
    {IR_OP(LogicalNot), 3, BOOLEANS, {ANY}},
    {IR_OP(LogicalEqual), 1, BOOLEANS, {ANY, ANY}},
    {IR_OP(LogicalNotEqual), 1, BOOLEANS, {ANY, ANY}},
    {IR_OP(Any), 1, BOOLEANS, {ANY}, .flags = ON_VECTORS, RESULT_BOOLEAN},
    {IR_OP(All), 1, BOOLEANS, {ANY}, .flags = ON_VECTORS, RESULT_BOOLEAN},

    {IR_OP(IAdd), 8, INTEGERS, {ANY, ANY}},
    {IR_OP(IAdd), 3, INTEGERS, .build = add_to_product},
    {IR_OP(ISub), 6, INTEGERS, {ANY, ANY}},
    {IR_OP(IMul), 6, INTEGERS, {ANY, ANY}},
    {IR_OP(SNegate), 6, INTEGERS, {ANY}},
    {IR_OP(UDiv), 3, UNSIGNED, {ANY, DIVISOR}},
    {IR_OP(UMod), 3, UNSIGNED, {ANY, DIVISOR}},
    {IR_OP(SDiv), 5, INTEGERS, {ANY, DIVISOR}},
    {IR_OP(SRem), 1, INTEGERS, {NATURAL, NATURAL_DIVISOR}},
    {IR_OP(SMod), 1, INTEGERS, {NATURAL, NATURAL_DIVISOR}},
    {IR_OP(BitwiseAnd), 6, INTEGERS, {ANY, ANY}},
    {IR_OP(BitwiseOr), 6, INTEGERS, {ANY, ANY}},
    {IR_OP(BitwiseXor), 4, INTEGERS, {ANY, ANY}},
    {IR_OP(Not), 4, INTEGERS, {ANY}},
    {IR_OP(ShiftLeftLogical), 6, INTEGERS, {ANY, SHIFT}},
    {IR_OP(ShiftRightLogical), 6, INTEGERS, {ANY, SHIFT}},
    {IR_OP(ShiftRightArithmetic), 6, INTEGERS, {ANY, SHIFT}},
    {IR_GLSL(SAbs), 5, INTEGERS, {ANY}},
    {IR_GLSL(SSign), 3, INTEGERS, {ANY}},
    {IR_GLSL(SMin), 4, INTEGERS, {ANY, ANY}},
    {IR_GLSL(SMax), 4, INTEGERS, {ANY, ANY}},
    {IR_GLSL(UMin), 4, INTEGERS, {ANY, ANY}},
    {IR_GLSL(UMax), 4, INTEGERS, {ANY, ANY}},
    {IR_GLSL(SClamp), 2, INTEGERS, {ANY, ANY, UPPER_BOUND}},
    {IR_GLSL(UClamp), 2, INTEGERS, {ANY, ANY, UPPER_BOUND}},
    {IR_OP(IAddCarry), 2, UNSIGNED, {ANY, ANY}, .result = RESULT_PAIR},
    {IR_OP(ISubBorrow), 2, UNSIGNED, {ANY, ANY}, .result = RESULT_PAIR},
    {IR_OP(UMulExtended), 2, UNSIGNED, {ANY, ANY}, .result = RESULT_PAIR},
    {IR_OP(SMulExtended), 2, INTEGERS, {ANY, ANY}, .result = RESULT_PAIR},

    {IR_OP(BitFieldUExtract), 3, WORDS, {ANY, FIELD}},
    {IR_OP(BitFieldSExtract), 3, WORDS, {ANY, FIELD}},
    {IR_OP(BitFieldInsert), 3, WORDS, {ANY, ANY, FIELD}},
    {IR_OP(BitReverse), 2, WORDS, {ANY}},
    {IR_OP(BitCount), 2, WORDS, {ANY}},
    {IR_GLSL(FindILsb), 3, WORDS, {ANY}},
    {IR_GLSL(FindUMsb), 3, WORDS, {ANY}},
    {IR_GLSL(FindSMsb), 3, WORDS, {ANY}},
    DOT_PRODUCT(SDot, WORDS, ANY, ANY, PACKED_FORMAT),
    DOT_PRODUCT(UDot, SCALAR(U32), ANY, ANY, PACKED_FORMAT),
    DOT_PRODUCT(SUDot, WORDS, ANY, ANY, PACKED_FORMAT),
    DOT_PRODUCT(SDotAccSat, WORDS, ANY, ANY, ANY, PACKED_FORMAT),
    DOT_PRODUCT(UDotAccSat, SCALAR(U32), ANY, ANY, ANY, PACKED_FORMAT),
    DOT_PRODUCT(SUDotAccSat, WORDS, ANY, ANY, ANY, PACKED_FORMAT),

    {IR_OP(FAdd), 8, FLOATS, {ANY, ANY}, 1, 1, ROUNDS},
    {IR_OP(FAdd), 6, FLOATS, .flags = ROUNDS, .build = add_to_product},
    {IR_OP(FSub), 2, FLOATS, .flags = ROUNDS, .build = add_to_product},
    {IR_OP(FSub), 6, FLOATS, {ANY, ANY}, 1, 1, ROUNDS},
    {IR_OP(FMul), 8, FLOATS, {ANY, ANY}, 2, 0, ROUNDS},
    {IR_OP(FDiv), 4, FLOATS, {ANY, NOT_ZERO}, 1, 4, ROUNDS},
    {IR_OP(FRem), 1, FLOATS, {ANY, NOT_ZERO}, 1, 4, ROUNDS},
    {IR_OP(FMod), 2, FLOATS, {ANY, NOT_ZERO}, 1, 4, ROUNDS},
    {IR_OP(FNegate), 6, FLOATS, {ANY}, 1},
    {IR_OP(VectorTimesScalar), 2, FLOATS, {ANY, ANY_SCALAR}, 2, 0, ROUNDS | ON_VECTORS},
    {IR_OP(QuantizeToF16), 1, SCALAR(F32), {HALF}, 1, 0, ROUNDS},
    {IR_OP(IsNan), 1, FLOATS, {ANY}, .result = RESULT_BOOLEANS},
    {IR_OP(IsInf), 1, FLOATS, {ANY}, .result = RESULT_BOOLEANS},
    {IR_GLSL(Fma), 4, FLOATS, {ANY, ANY, ANY}, 2, 1, ROUNDS},
    {IR_GLSL(FAbs), 6, FLOATS, {ANY}, 1},
    {IR_GLSL(FSign), 4, FLOATS, {ANY}},
    {IR_GLSL(Floor), 4, FLOATS, {ANY}, 1},
    {IR_GLSL(Ceil), 3, FLOATS, {ANY}, 1},
    {IR_GLSL(Trunc), 3, FLOATS, {ANY}, 1},
    {IR_GLSL(RoundEven), 3, FLOATS, {ANY}, 1},
    {IR_GLSL(Round), 1, FLOATS, {ANY}, 1, 0, ROUNDS},
    {IR_GLSL(Fract), 3, FLOATS, {ANY}, 0, 0, ROUNDS},
    {IR_GLSL(FMin), 5, FLOATS, {ANY, ANY}, 1},
    {IR_GLSL(FMax), 5, FLOATS, {ANY, ANY}, 1},
    {IR_GLSL(NMin), 1, FLOATS, {ANY, ANY}, 1},
    {IR_GLSL(NMax), 1, FLOATS, {ANY, ANY}, 1},
    {IR_GLSL(FClamp), 4, FLOATS, {ANY, LOWER_EDGE, UPPER_EDGE}, 0, 7},
    {IR_GLSL(FClamp), 3, FLOATS, .build = saturate},
    {IR_GLSL(NClamp), 1, FLOATS, {ANY, LOWER_EDGE, UPPER_EDGE}, 0, 7},
    {IR_GLSL(FMix), 3, FLOATS, {ANY, ANY, ANY}, 2, 2, ROUNDS},
    {IR_GLSL(Step), 2, FLOATS, {ANY, ANY}},
    {IR_GLSL(SmoothStep), 2, FLOATS, {LOWER_EDGE, UPPER_EDGE, HALF}, 0, 0, ROUNDS},
    {IR_GLSL(Ldexp), 2, FLOATS, {ANY, EXPONENT}, 1, 7, ROUNDS},
    {IR_GLSL(ModfStruct), 1, FLOATS, {ANY}, 1, 0, ROUNDS, RESULT_PAIR},
    {IR_GLSL(FrexpStruct), 1, FLOATS, {NOT_ZERO}, 0, 0, ROUNDS, RESULT_WITH_EXPONENT},
    {IR_GLSL(Sqrt), 3, FLOATS, {NOT_NEGATIVE}, 0, 5, ROUNDS},
    {IR_GLSL(InverseSqrt), 2, FLOATS, {POSITIVE}, 0, 2, ROUNDS},

    {IR_GLSL(Exp), 1, UP_TO_32_BITS, {SMALL}, 0, 6, ROUNDS},
    {IR_GLSL(Exp2), 2, UP_TO_32_BITS, {SMALL}, 0, 4, ROUNDS},
    {IR_GLSL(Log), 1, UP_TO_32_BITS, {POSITIVE}, 0, 3, ROUNDS},
    {IR_GLSL(Log2), 2, UP_TO_32_BITS, {POSITIVE}, 0, 4, ROUNDS},
    {IR_GLSL(Pow), 2, UP_TO_32_BITS, {UPPER_EDGE, UP_TO_ONE}, 0, 7, ROUNDS},
    {IR_GLSL(Pow), 1, SCALAR(F32), {POSITIVE, SMALL}, 0, 40, ROUNDS},
    {IR_GLSL(Radians), 1, UP_TO_32_BITS, {ANY}, 1, 0, ROUNDS},
    {IR_GLSL(Degrees), 1, UP_TO_32_BITS, {ANY}, 1, 6, ROUNDS},
    {IR_GLSL(Sin), 1, UP_TO_32_BITS, {ANGLE}, 0, 1, ROUNDS},
    {IR_GLSL(Cos), 1, UP_TO_32_BITS, {ANGLE}, 0, 1, ROUNDS},
    {IR_GLSL(Tan), 1, UP_TO_32_BITS, {UP_TO_ONE}, 0, 1, ROUNDS},
    {IR_GLSL(Asin), 1, UP_TO_32_BITS, {UP_TO_ONE}, 0, 1, ROUNDS},
    {IR_GLSL(Acos), 1, UP_TO_32_BITS, {UP_TO_ONE}, 0, 2, ROUNDS},
    {IR_GLSL(Atan), 1, UP_TO_32_BITS, {ANY}, 0, 1, ROUNDS},
    {IR_GLSL(Atan2), 1, UP_TO_32_BITS, {HALF, NOT_ZERO}, 0, 2, ROUNDS},
    {IR_GLSL(Sinh), 1, UP_TO_32_BITS, {SMALL}, 0, 5, ROUNDS},
    {IR_GLSL(Cosh), 1, UP_TO_32_BITS, {SMALL}, 0, 5, ROUNDS},
    {IR_GLSL(Tanh), 1, UP_TO_32_BITS, {SMALL}, 0, 1, ROUNDS},
    {IR_GLSL(Asinh), 1, UP_TO_32_BITS, {SMALL}, 0, 2, ROUNDS},
    {IR_GLSL(Acosh), 1, UP_TO_32_BITS, {AT_LEAST_ONE}, 0, 3, ROUNDS},
    {IR_GLSL(Atanh), 1, UP_TO_32_BITS, {BELOW_ONE}, 0, 1, ROUNDS},

    {IR_OP(Dot), 6, FLOATS, {ANY, ANY}, 2, 2, ROUNDS | ON_VECTORS, RESULT_SCALAR},
    {IR_GLSL(Length), 1, FLOATS, {ANY}, 2, 2, ROUNDS, RESULT_SCALAR},
    {IR_GLSL(Distance), 1, FLOATS, {ANY, ANY}, 2, 4, ROUNDS, RESULT_SCALAR},
    {IR_GLSL(Normalize), 1, FLOATS, {UPPER_EDGE}, 0, 1, ROUNDS},
    {IR_GLSL(Cross), 1, FLOATS, {ANY, ANY}, 2, 1, ROUNDS, .components = 3},
    {IR_GLSL(FaceForward), 1, FLOATS, {ANY, ANY, ANY}, 2, 2, ROUNDS},
    {IR_GLSL(Reflect), 1, FLOATS, {ANY, ANY}, 3, 4, ROUNDS},
    {IR_GLSL(Refract), 1, FLOATS, {UP_TO_ONE, UP_TO_ONE, UP_TO_ONE}, 0, 3, ROUNDS, .components = 1},

    PACK(PackHalf2x16, HALF, 2),
    PACK(PackUnorm2x16, ANY, 2),
    PACK(PackSnorm2x16, ANY, 2),
    PACK(PackUnorm4x8, ANY, 4),
    PACK(PackSnorm4x8, ANY, 4),
    UNPACK(UnpackHalf2x16, TWO_HALVES, RESULT_TWO_FLOATS),
    UNPACK(UnpackUnorm2x16, ANY, RESULT_TWO_FLOATS),
    UNPACK(UnpackSnorm2x16, ANY, RESULT_TWO_FLOATS),
    UNPACK(UnpackUnorm4x8, ANY, RESULT_FOUR_FLOATS),
    UNPACK(UnpackSnorm4x8, ANY, RESULT_FOUR_FLOATS),

    DERIVATIVE(DPdx),
    DERIVATIVE(DPdy),
    DERIVATIVE(Fwidth),
    DERIVATIVE(DPdxFine),
    DERIVATIVE(DPdyFine),
    DERIVATIVE(FwidthFine),
    DERIVATIVE(DPdxCoarse),
    DERIVATIVE(DPdyCoarse),
    DERIVATIVE(FwidthCoarse),
    {0},
};
