#include "mend/polyfill/instructions.h"

#include "config/rules/built_in_inputs.h"
#include "ir/grammar/grammar.h"

enum {
    BOOL = POLYFILL_BOOL,
    I32 = POLYFILL_I32,
    U32 = POLYFILL_U32,
    F32 = POLYFILL_F32,
    SIGNED = POLYFILL_SIGNED,
    UNSIGNED = POLYFILL_UNSIGNED,
    INTEGERS = SIGNED | UNSIGNED,
    WORDS = I32 | U32,
    FLOATS = POLYFILL_F16 | F32,
    ANY = INTEGERS | FLOATS | BOOL,

    SCALAR = POLYFILL_SCALAR,
    VEC2 = POLYFILL_VEC2,
    VEC3 = POLYFILL_VEC3,
    VEC4 = POLYFILL_VEC4,
    VECTORS = POLYFILL_VECTORS,
    OBLONG = POLYFILL_OBLONG,
    MATRIX = POLYFILL_SQUARE | OBLONG,
    EITHER = SCALAR | VECTORS,
};

#define OP(name) IR_OP(name), IR_OP(name)
#define OPS(first, last) IR_OP(first), IR_OP(last)
#define GLSL(name) IR_GLSL(name), IR_GLSL(name)
#define GLSLS(first, last) IR_GLSL(first), IR_GLSL(last)
#define GROUP(name) OP(GroupNonUniform##name)
#define GROUPS(first, last) OPS(GroupNonUniform##first, GroupNonUniform##last)

/* Runs of instructions, by their numbers. The first row that holds one counts. */
static const struct {
    ir_op first, last;
    struct polyfill_form form;
} rows[] = {
    {OP(VectorExtractDynamic), {ANY, SCALAR, "Vu"}},
    {OP(VectorInsertDynamic), {ANY, VECTORS, "TSu"}},
    {OP(CompositeConstruct), {ANY, VECTORS | MATRIX, "AAAA", MATRIX}},
    {OP(CopyObject), {ANY, EITHER | MATRIX, "T", MATRIX}},
    {OP(Transpose), {FLOATS, MATRIX, "M", OBLONG}},

    {OPS(ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod), {F32, SCALAR, ""}},
    {OPS(ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod), {F32, SCALAR, ""}},
    {OP(ImageDrefGather), {F32, VEC4, ""}},
    {OPS(ImageSampleImplicitLod, ImageWrite), {WORDS | F32, VEC4, "", VEC4}},
    {OPS(ImageQuerySizeLod, ImageQuerySize), {U32, SCALAR | VEC2 | VEC3, "", EITHER}},
    {OP(ImageQueryLod), {F32, VEC2, ""}},
    {OPS(ImageQueryLevels, ImageQuerySamples), {U32, SCALAR, ""}},

    {OP(ConvertFToU), {UNSIGNED, EITHER, "F"}},
    {OP(ConvertFToS), {SIGNED, EITHER, "F"}},
    {OP(ConvertSToF), {FLOATS, EITHER, "J"}},
    {OP(ConvertUToF), {FLOATS, EITHER, "U"}},
    {OP(UConvert), {UNSIGNED, EITHER, "U"}},
    {OP(SConvert), {SIGNED, EITHER, "J"}},
    {OP(FConvert), {FLOATS, EITHER, "F"}},
    {OP(QuantizeToF16), {F32, EITHER, "T"}},
    {OP(Bitcast), {INTEGERS | FLOATS, EITHER, "?"}},

    {OP(SNegate), {SIGNED, EITHER, "T"}},
    {OP(FNegate), {FLOATS, EITHER, "T"}},
    {OP(IAdd), {INTEGERS, EITHER, "TT"}},
    {OP(ISub), {INTEGERS, EITHER, "TT"}},
    {OP(IMul), {INTEGERS, EITHER, "TT"}},
    {OP(UDiv), {UNSIGNED, EITHER, "TT"}},
    {OP(SDiv), {SIGNED, EITHER, "TT"}},
    {OP(UMod), {UNSIGNED, EITHER, "TT"}},
    {OPS(SRem, SMod), {SIGNED, EITHER, "TT"}},
    {OPS(FAdd, FMod), {FLOATS, EITHER, "TT"}},
    {OP(VectorTimesScalar), {FLOATS, VECTORS, "TS"}},
    {OP(MatrixTimesScalar), {FLOATS, MATRIX, "TS"}},
    {OPS(VectorTimesMatrix, MatrixTimesVector), {FLOATS, VECTORS, "MM"}},
    {OPS(MatrixTimesMatrix, OuterProduct), {FLOATS, MATRIX, "MM", OBLONG}},
    {OP(Dot), {FLOATS, SCALAR, "VP"}},
    {OP(SDotKHR), {SIGNED, SCALAR, "jP"}},
    {OP(UDotKHR), {UNSIGNED, SCALAR, "kP"}},
    {OP(SUDotKHR), {SIGNED, SCALAR, "jk"}},
    {OP(SDotAccSatKHR), {SIGNED, SCALAR, "jPT"}},
    {OP(UDotAccSatKHR), {UNSIGNED, SCALAR, "kPT"}},
    {OP(SUDotAccSatKHR), {SIGNED, SCALAR, "jkT"}},

    {OPS(Any, All), {BOOL, SCALAR, "B"}},
    {OPS(IsNan, IsInf), {BOOL, EITHER, "F"}},
    {OPS(LogicalEqual, LogicalAnd), {BOOL, EITHER, "TT"}},
    {OP(LogicalNot), {BOOL, EITHER, "T"}},
    {OP(Select), {ANY, EITHER | MATRIX, "CTT", MATRIX}},
    {OPS(IEqual, INotEqual), {BOOL, EITHER, "IP"}},
    {OP(UGreaterThan), {BOOL, EITHER, "UP"}},
    {OP(UGreaterThanEqual), {BOOL, EITHER, "UP"}},
    {OP(ULessThan), {BOOL, EITHER, "UP"}},
    {OP(ULessThanEqual), {BOOL, EITHER, "UP"}},
    {OPS(SGreaterThan, SLessThanEqual), {BOOL, EITHER, "JP"}},
    {OPS(FOrdEqual, FUnordGreaterThanEqual), {BOOL, EITHER, "FP"}},

    {OP(ShiftRightLogical), {UNSIGNED, EITHER, "TU"}},
    {OP(ShiftRightArithmetic), {SIGNED, EITHER, "TU"}},
    {OP(ShiftLeftLogical), {INTEGERS, EITHER, "TU"}},
    {OPS(BitwiseOr, BitwiseAnd), {INTEGERS, EITHER, "TT"}},
    {OP(Not), {INTEGERS, EITHER, "T"}},
    {OP(BitFieldInsert), {INTEGERS, EITHER, "TTuu"}},
    {OP(BitFieldSExtract), {SIGNED, EITHER, "Tuu"}},
    {OP(BitFieldUExtract), {UNSIGNED, EITHER, "Tuu"}},
    {OP(BitReverse), {INTEGERS, EITHER, "T"}},
    {OP(BitCount), {INTEGERS, EITHER, "U"}},
    {OPS(DPdx, FwidthCoarse), {F32, EITHER, "T"}},

    {GROUP(Elect), {BOOL, SCALAR, ""}},
    {GROUPS(All, Any), {BOOL, SCALAR, "T"}},
    {GROUP(AllEqual), {BOOL, SCALAR, "?"}},
    {GROUP(Broadcast), {ANY, EITHER, "Tu"}},
    {GROUP(BroadcastFirst), {ANY, EITHER, "T"}},
    {GROUP(Ballot), {WORDS, VEC4, "C"}},
    {GROUP(InverseBallot), {BOOL, SCALAR, "W"}},
    {GROUP(BallotBitExtract), {BOOL, SCALAR, "Wu"}},
    {GROUPS(BallotBitCount, BallotFindMSB), {WORDS, SCALAR, "W"}},
    {GROUPS(Shuffle, ShuffleDown), {ANY, EITHER, "Tu"}},
    {GROUP(IAdd), {INTEGERS, EITHER, "T"}},
    {GROUP(IMul), {INTEGERS, EITHER, "T"}},
    {GROUP(SMin), {SIGNED, EITHER, "T"}},
    {GROUP(SMax), {SIGNED, EITHER, "T"}},
    {GROUP(UMin), {UNSIGNED, EITHER, "T"}},
    {GROUP(UMax), {UNSIGNED, EITHER, "T"}},
    {GROUPS(FAdd, FMax), {FLOATS, EITHER, "T"}},
    {GROUPS(BitwiseAnd, BitwiseXor), {INTEGERS, EITHER, "T"}},
    {GROUPS(LogicalAnd, LogicalXor), {BOOL, EITHER, "T"}},
    {GROUPS(QuadBroadcast, QuadSwap), {ANY, EITHER, "Tu"}},
    {GROUP(RotateKHR), {ANY, EITHER, "Tuu"}},

    {GLSL(SAbs), {SIGNED, EITHER, "T"}},
    {GLSL(SSign), {SIGNED, EITHER, "T"}},
    {GLSLS(Atan2, Pow), {FLOATS, EITHER, "TT"}},
    {GLSLS(Round, InverseSqrt), {FLOATS, EITHER, "T"}},
    {GLSL(Determinant), {FLOATS, SCALAR, "M"}},
    {GLSL(MatrixInverse), {FLOATS, POLYFILL_SQUARE, "T"}},
    {GLSL(UMin), {UNSIGNED, EITHER, "TT"}},
    {GLSL(SMin), {SIGNED, EITHER, "TT"}},
    {GLSL(UMax), {UNSIGNED, EITHER, "TT"}},
    {GLSL(SMax), {SIGNED, EITHER, "TT"}},
    {GLSLS(FMin, FMax), {FLOATS, EITHER, "TT"}},
    {GLSL(UClamp), {UNSIGNED, EITHER, "TTT"}},
    {GLSL(SClamp), {SIGNED, EITHER, "TTT"}},
    {GLSL(Step), {FLOATS, EITHER, "TT"}},
    {GLSLS(FClamp, Fma), {FLOATS, EITHER, "TTT"}},
    {GLSL(Ldexp), {FLOATS, EITHER, "TJ"}},
    {GLSLS(PackSnorm4x8, PackUnorm4x8), {U32, SCALAR, "4"}},
    {GLSLS(PackSnorm2x16, PackHalf2x16), {U32, SCALAR, "2"}},
    {GLSLS(UnpackSnorm2x16, UnpackHalf2x16), {F32, VEC2, "w"}},
    {GLSLS(UnpackSnorm4x8, UnpackUnorm4x8), {F32, VEC4, "w"}},
    {GLSL(Length), {FLOATS, SCALAR, "A"}},
    {GLSL(Distance), {FLOATS, SCALAR, "AP"}},
    {GLSL(Cross), {FLOATS, VEC3, "TT"}},
    {GLSL(Normalize), {FLOATS, EITHER, "T", SCALAR}},
    {GLSL(FaceForward), {FLOATS, EITHER, "TTT", SCALAR}},
    {GLSL(Reflect), {FLOATS, EITHER, "TT", SCALAR}},
    {GLSL(Refract), {FLOATS, EITHER, "TTf", SCALAR}},
    {GLSL(FindILsb), {WORDS, EITHER, "T"}},
    {GLSL(FindSMsb), {I32, EITHER, "T"}},
    {GLSL(FindUMsb), {U32, EITHER, "T"}},
    {GLSLS(NMin, NMax), {FLOATS, EITHER, "TT"}},
    {GLSL(NClamp), {FLOATS, EITHER, "TTT"}},
};

static struct polyfill_form form_of_read(const struct built_in_input *input)
{
    uint16_t types = input->scalar == IR_U32 ? U32 : input->scalar == IR_F32 ? F32 : BOOL;
    return (struct polyfill_form){types, (uint8_t)(SCALAR << (input->components - 1)), "T"};
}

struct polyfill_form polyfill_form_of(const struct polyfill *polyfill)
{
    struct polyfill_form form = {POLYFILL_DEFAULT_TYPES, EITHER | MATRIX, NULL, MATRIX};
    size_t i = 0;

    if (polyfill->input)
        return form_of_read(&built_in_inputs[polyfill->input - 1]);
    while (i < COUNT_OF(rows) && (polyfill->op < rows[i].first || polyfill->op > rows[i].last))
        i++;
    if (i < COUNT_OF(rows))
        form = rows[i].form;
    if (polyfill->group_operation == SpvGroupOperationClusteredReduce)
        form.operands = "Tu";
    return form;
}

uint32_t polyfill_skipped_words(ir_op op)
{
    if ((op < IR_OP(GroupNonUniformElect) || op > IR_OP(GroupNonUniformQuadSwap)) &&
        op != IR_OP(GroupNonUniformRotateKHR))
        return 0;
    return ir_op_pattern(op)[1] == 'l' ? 2 : 1;
}

bool polyfill_takes_scope(ir_op op, uint32_t parameter_count)
{
    return polyfill_skipped_words(op) == 1 && parameter_count >= ir_shapes[op].least_arguments;
}

/* Runs of instructions that always take or give a pointer, a handle, a structure or an f64. */
static const struct {
    ir_op first, last;
} foreign[] = {
    {OPS(ImageTexelPointer, InBoundsPtrAccessChain)},
    {OP(SampledImage)},
    {OPS(Image, ImageQueryOrder)},
    {OP(ConvertPtrToU)},
    {OPS(ConvertUToPtr, GenericCastToPtrExplicit)},
    {OPS(IAddCarry, SMulExtended)},
    {OPS(AtomicLoad, AtomicXor)},
    {OPS(ImageSparseSampleImplicitLod, ImageSparseDrefGather)},
    {OP(ImageSparseRead)},
    {OPS(CopyLogical, PtrDiff)},
    {OPS(AtomicFMinEXT, AtomicFMaxEXT)},
    {OP(AtomicFAddEXT)},
    {GLSLS(Modf, ModfStruct)},
    {GLSLS(Frexp, FrexpStruct)},
    {GLSL(PackDouble2x32)},
    {GLSL(UnpackDouble2x32)},
    {GLSLS(InterpolateAtCentroid, InterpolateAtOffset)},
};

const char *polyfill_obstacle(const struct polyfill *polyfill)
{
    ir_op op = polyfill->op;
    const char *pattern = ir_op_pattern(op);

    if (op == IR_OP(Load))
        return polyfill->input ? NULL : "it takes only the reads of a \"builtin\"";
    if (ir_shapes[op].form != IR_FORM_VALUE && op != IR_OP(ImageWrite))
        return "it gives no value";
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (op >= foreign[i].first && op <= foreign[i].last)
            return "it takes or gives something other than WGSL's scalars, vectors and matrices";
    if (polyfill_form_of(polyfill).operands)
        return NULL;
    if (!*pattern || op == IR_OP(Phi) || op == IR_OP(FunctionCall))
        return "it computes nothing from values";
    return pattern[strspn(pattern, "i*")] ? "some of its operands are no values" : NULL;
}
