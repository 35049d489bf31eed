#include "mend/polyfill_op.h"

#include "ir/grammar/grammar.h"

const struct polyfill_scalar polyfill_scalars[POLYFILL_SCALAR_COUNT] = {
    {POLYFILL_F32, WGSL_F32}, {POLYFILL_I32, WGSL_I32},   {POLYFILL_U32, WGSL_U32},
    {POLYFILL_F16, WGSL_F16}, {POLYFILL_BOOL, WGSL_BOOL},
};

enum {
    BOOL = POLYFILL_BOOL,
    I32 = POLYFILL_I32,
    U32 = POLYFILL_U32,
    F32 = POLYFILL_F32,
    INTEGERS = I32 | U32,
    FLOATS = POLYFILL_F16 | F32,

    SCALAR = POLYFILL_SCALAR,
    VECTORS = POLYFILL_VECTORS,
    MATRIX = POLYFILL_SQUARE | POLYFILL_OBLONG,
    EITHER = SCALAR | VECTORS,
};

/* Runs of instructions, by their numbers. The first row that holds one counts. */
static const struct {
    ir_op first, last;
    struct polyfill_results results;
} rows[] = {
    {IR_OP(Transpose), IR_OP(Transpose), {FLOATS, MATRIX}},
    {IR_OP(ConvertFToU), IR_OP(ConvertFToU), {U32, EITHER}},
    {IR_OP(ConvertFToS), IR_OP(ConvertFToS), {I32, EITHER}},
    {IR_OP(ConvertSToF), IR_OP(ConvertUToF), {FLOATS, EITHER}},
    {IR_OP(FConvert), IR_OP(FConvert), {FLOATS, EITHER}},
    {IR_OP(QuantizeToF16), IR_OP(QuantizeToF16), {F32, EITHER}},
    {IR_OP(Bitcast), IR_OP(Bitcast), {INTEGERS | FLOATS, EITHER}},
    {IR_OP(SNegate), IR_OP(SNegate), {I32, EITHER}},
    {IR_OP(IAdd), IR_OP(IAdd), {INTEGERS, EITHER}},
    {IR_OP(ISub), IR_OP(ISub), {INTEGERS, EITHER}},
    {IR_OP(IMul), IR_OP(IMul), {INTEGERS, EITHER}},
    {IR_OP(UDiv), IR_OP(UDiv), {U32, EITHER}},
    {IR_OP(SDiv), IR_OP(SDiv), {I32, EITHER}},
    {IR_OP(UMod), IR_OP(UMod), {U32, EITHER}},
    {IR_OP(SRem), IR_OP(SMod), {I32, EITHER}},
    {IR_OP(FNegate), IR_OP(FMod), {FLOATS, EITHER}},
    {IR_OP(VectorTimesMatrix), IR_OP(MatrixTimesVector), {FLOATS, VECTORS}},
    {IR_OP(VectorTimesScalar), IR_OP(VectorTimesScalar), {FLOATS, VECTORS}},
    {IR_OP(MatrixTimesScalar), IR_OP(OuterProduct), {FLOATS, MATRIX}},
    {IR_OP(Dot), IR_OP(Dot), {FLOATS, SCALAR}},
    {IR_OP(Any), IR_OP(All), {BOOL, SCALAR}},
    {IR_OP(IsNan), IR_OP(LogicalNot), {BOOL, EITHER}},
    {IR_OP(IEqual), IR_OP(FUnordGreaterThanEqual), {BOOL, EITHER}},
    {IR_OP(ShiftRightLogical), IR_OP(ShiftRightLogical), {U32, EITHER}},
    {IR_OP(ShiftRightArithmetic), IR_OP(ShiftRightArithmetic), {I32, EITHER}},
    {IR_OP(BitFieldSExtract), IR_OP(BitFieldSExtract), {I32, EITHER}},
    {IR_OP(BitFieldUExtract), IR_OP(BitFieldUExtract), {U32, EITHER}},
    {IR_OP(ShiftLeftLogical), IR_OP(BitCount), {INTEGERS, EITHER}},
    {IR_OP(DPdx), IR_OP(FwidthCoarse), {F32, EITHER}},

    {IR_GLSL(SAbs), IR_GLSL(SAbs), {I32, EITHER}},
    {IR_GLSL(SSign), IR_GLSL(SSign), {I32, EITHER}},
    {IR_GLSL(Determinant), IR_GLSL(Determinant), {FLOATS, SCALAR}},
    {IR_GLSL(MatrixInverse), IR_GLSL(MatrixInverse), {FLOATS, POLYFILL_SQUARE}},
    {IR_GLSL(UMin), IR_GLSL(UMin), {U32, EITHER}},
    {IR_GLSL(SMin), IR_GLSL(SMin), {I32, EITHER}},
    {IR_GLSL(UMax), IR_GLSL(UMax), {U32, EITHER}},
    {IR_GLSL(SMax), IR_GLSL(SMax), {I32, EITHER}},
    {IR_GLSL(UClamp), IR_GLSL(UClamp), {U32, EITHER}},
    {IR_GLSL(SClamp), IR_GLSL(SClamp), {I32, EITHER}},
    {IR_GLSL(PackSnorm4x8), IR_GLSL(PackHalf2x16), {U32, SCALAR}},
    {IR_GLSL(UnpackSnorm2x16), IR_GLSL(UnpackHalf2x16), {F32, POLYFILL_VEC2}},
    {IR_GLSL(UnpackSnorm4x8), IR_GLSL(UnpackUnorm4x8), {F32, POLYFILL_VEC4}},
    {IR_GLSL(Length), IR_GLSL(Distance), {FLOATS, SCALAR}},
    {IR_GLSL(Cross), IR_GLSL(Cross), {FLOATS, POLYFILL_VEC3}},
    {IR_GLSL(FindILsb), IR_GLSL(FindILsb), {INTEGERS, EITHER}},
    {IR_GLSL(FindSMsb), IR_GLSL(FindSMsb), {I32, EITHER}},
    {IR_GLSL(FindUMsb), IR_GLSL(FindUMsb), {U32, EITHER}},
    {IR_GLSL(Round), IR_GLSL(NClamp), {FLOATS, EITHER}},
};

struct polyfill_results polyfill_results_of(ir_op op)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (op >= rows[i].first && op <= rows[i].last)
            return rows[i].results;
    return (struct polyfill_results){POLYFILL_EVERY_TYPE, EITHER};
}

uint32_t polyfill_types(const struct polyfill *polyfill)
{
    uint32_t possible = polyfill_results_of(polyfill->op).types;

    /* Compilers declare OpSDiv's result with either signedness, so a rule may name either. */
    if ((possible == I32 || possible == U32) && polyfill->types & INTEGERS)
        return possible;
    return possible & polyfill->types;
}

/* Runs of instructions that always take or give a pointer, an image, a structure or an f64. */
static const struct {
    ir_op first, last;
} foreign[] = {
    {IR_OP(ImageTexelPointer), IR_OP(InBoundsPtrAccessChain)},
    {IR_OP(SampledImage), IR_OP(ImageQuerySamples)},
    {IR_OP(IAddCarry), IR_OP(SMulExtended)},
    {IR_OP(AtomicLoad), IR_OP(AtomicXor)},
    {IR_GLSL(Modf), IR_GLSL(ModfStruct)},
    {IR_GLSL(Frexp), IR_GLSL(FrexpStruct)},
    {IR_GLSL(PackDouble2x32), IR_GLSL(PackDouble2x32)},
    {IR_GLSL(UnpackDouble2x32), IR_GLSL(UnpackDouble2x32)},
    {IR_GLSL(InterpolateAtCentroid), IR_GLSL(InterpolateAtOffset)},
};

const char *polyfill_obstacle(ir_op op)
{
    const char *pattern = ir_op_pattern(op);

    if (ir_shapes[op].form != IR_FORM_VALUE)
        return "it gives no value";
    if (!*pattern || op == IR_OP(Phi) || op == IR_OP(FunctionCall))
        return "it computes nothing from values";
    if (pattern[strspn(pattern, "i*")])
        return "some of its operands are no values";
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (op >= foreign[i].first && op <= foreign[i].last)
            return "it takes or gives something other than WGSL's scalars, vectors and matrices";
    return NULL;
}

const char *polyfill_path(struct job *job, const struct polyfill *polyfill)
{
    struct place place = polyfill->place;
    return polyfill->file ? polyfill->file : job_format(job, "%s:%u: wgsl", place.file, place.line);
}
