/* The builtins that work with memory or with other invocations, and so never fold. */
#include "wgsl/builtins/rows.h"

#define FIRST WGSL_FIRST_RUNTIME_FUNCTION

enum { LARGEST_SUBGROUP = 128 };

/* WGSL #subgroup-builtin-functions. */
static void check_shuffle(const struct wgsl_fold *fold)
{
    wgsl_check_range(fold, 1, "this argument", 0, LARGEST_SUBGROUP - 1);
}

static void check_broadcast(const struct wgsl_fold *fold)
{
    wgsl_check_const_range(fold, 1, "the invocation's id", 0, LARGEST_SUBGROUP - 1);
}

/* WGSL #quad-builtin-functions. */
static void check_quad_broadcast(const struct wgsl_fold *fold)
{
    wgsl_check_const_range(fold, 1, "the invocation's id", 0, 3);
}

/* --- Buffer views --- */

/* MinTypeSize of WGSL #bufferview-builtin: a runtime-sized array counts as one element. */
static int64_t least_size(const struct wgsl_type *type)
{
    if (type->kind != WGSL_TYPE_STRUCT || !(type->flags & WGSL_HAS_RUNTIME_SIZE))
        return type->size;
    const struct wgsl_member *array = &type->members[type->count - 1];
    return (int64_t)array->offset + array->type->stride;
}

/* WGSL #bufferarrayview-builtin. */
static void check_view_size(const struct wgsl_fold *fold, const struct wgsl_type *view)
{
    const struct wgsl_constant *size = wgsl_known(fold, 2);

    if (!(view->flags & WGSL_HAS_RUNTIME_SIZE))
        wgsl_fail(fold->reporter, fold->expression->span,
                  "'bufferArrayView' needs a type that is or ends in a runtime-sized array");
    if (!size)
        return;
    wgsl_check_range(fold, 2, "the size", least_size(view), INT64_MAX);

    uint32_t stride =
        view->kind == WGSL_TYPE_ARRAY ? view->stride : view->members[view->count - 1].type->stride;
    if ((size->parts[0].integer - least_size(view)) % stride)
        wgsl_fail(fold->reporter, fold->expression->operands[2]->span,
                  "this size does not end at an element; the array's stride is %u", stride);
}

/* 0 for an operand that is absent or not known. */
static int64_t known_bytes(const struct wgsl_fold *fold, unsigned operand)
{
    bool is_known = operand < fold->expression->count && wgsl_known(fold, operand);
    return is_known ? wgsl_operand_parts(fold, operand)->integer : 0;
}

/* WGSL #bufferview-builtin. */
static void check_view(const struct wgsl_fold *fold)
{
    const struct wgsl_expression *call = fold->expression;
    const struct wgsl_type *view = call->type->element;

    wgsl_check_range(fold, 1, "the offset", 0, INT64_MAX);
    if (known_bytes(fold, 1) % view->alignment)
        wgsl_fail(fold->reporter, call->operands[1]->span,
                  "the offset must be a multiple of %u, the alignment of '%s'", view->alignment,
                  wgsl_type_name(fold->reporter->job, view));
    if (call->count == 3)
        check_view_size(fold, view);
}

int64_t wgsl_view_end(const struct wgsl_fold *fold)
{
    int64_t size = known_bytes(fold, 2);
    return known_bytes(fold, 1) + (size ? size : least_size(fold->expression->type->element));
}

/* clang-format off */
#define ATOMIC_POINTER PATTERN(ATOMIC_POINTER)
#define BUFFER_POINTER PATTERN(BUFFER_POINTER)
#define ATOMIC(mode) .collective = WGSL_COLLECTIVE_ATOMIC, .access = WGSL_##mode, .may_ignore = true
#define MODIFY(word, i32, u32) FUNCTION(word, \
    {{ATOMIC_POINTER, S}, S, INTS_32, {0, IR_OP(Atomic##i32), IR_OP(Atomic##u32)}, LOWER(ATOMIC), \
     ATOMIC(READ_WRITE)})
#define DERIVATIVE(word, op) FUNCTION(word, \
    {{T}, T, ONLY(F32), OP(op), LOWER(DERIVATIVE), .collective = WGSL_COLLECTIVE_DERIVATIVE})
#define BARRIER(word, memory) FUNCTION(word, \
    {{NOTHING}, NOTHING, SCALARS, OP(ControlBarrier), LOWER(BARRIER), \
     .memory_semantics = SpvMemorySemantics##memory##MemoryMask, \
     .collective = WGSL_COLLECTIVE_BARRIER})

#define SHARED .collective = WGSL_COLLECTIVE_SUBGROUP
#define VARYING .collective = WGSL_COLLECTIVE_SUBGROUP_VARYING
#define GROUP(op) OP(GroupNonUniform##op), LOWER(SUBGROUP)
#define ARITHMETIC(word, scalars, real, i32, u32, operation, collective) FUNCTION(word, \
    {{T}, T, scalars, OPS(GroupNonUniform##real, GroupNonUniform##i32, GroupNonUniform##u32), \
     LOWER(SUBGROUP_ARITHMETIC), .group_operation = SpvGroupOperation##operation, collective})
#define SHIFT(word, op) FUNCTION(word, \
    {{T, U32}, T, CONCRETE_NUMBERS, GROUP(op), VARYING, .uniform_argument = true, \
     .check = check_shuffle})
#define QUAD_SWAP(word, direction) FUNCTION(word, \
    {{T}, T, CONCRETE_NUMBERS, OP(GroupNonUniformQuadSwap), LOWER(QUAD_SWAP), \
     .quad_direction = (direction), VARYING})

const struct wgsl_builtin wgsl_runtime_functions[] = {
    FUNCTION(arrayLength, {{PATTERN(ARRAY_POINTER)}, U32, SCALARS, OP(ArrayLength), LOWER(ARRAY_LENGTH)}),
    FUNCTION(bufferLength, {{BUFFER_POINTER}, U32, SCALARS, NO_OP, LOWER(BUFFER_LENGTH)}),
    FUNCTION(bufferView, {{BUFFER_POINTER, INTEGER}, PATTERN(VIEW), SCALARS, NO_OP,
                          LOWER(BUFFER_VIEW), .check = check_view}),
    FUNCTION(bufferArrayView, {{BUFFER_POINTER, INTEGER, INTEGER}, PATTERN(VIEW), SCALARS, NO_OP,
                               LOWER(BUFFER_VIEW), .check = check_view}),

    FUNCTION(atomicLoad, {{ATOMIC_POINTER}, S, INTS_32, OP(AtomicLoad), LOWER(ATOMIC), ATOMIC(READ)}),
    FUNCTION(atomicStore, {{ATOMIC_POINTER, S}, NOTHING, INTS_32, OP(AtomicStore), LOWER(ATOMIC),
                           ATOMIC(WRITE)}),
    FUNCTION(atomicCompareExchangeWeak,
        {{ATOMIC_POINTER, S, S}, PATTERN(EXCHANGE_RESULT), INTS_32, OP(AtomicCompareExchange),
         LOWER(COMPARE_EXCHANGE), ATOMIC(READ_WRITE)}),
    MODIFY(atomicAdd, IAdd, IAdd),
    MODIFY(atomicSub, ISub, ISub),
    MODIFY(atomicMax, SMax, UMax),
    MODIFY(atomicMin, SMin, UMin),
    MODIFY(atomicAnd, And, And),
    MODIFY(atomicOr, Or, Or),
    MODIFY(atomicXor, Xor, Xor),
    MODIFY(atomicExchange, Exchange, Exchange),

    DERIVATIVE(dpdx, DPdx),
    DERIVATIVE(dpdxCoarse, DPdxCoarse),
    DERIVATIVE(dpdxFine, DPdxFine),
    DERIVATIVE(dpdy, DPdy),
    DERIVATIVE(dpdyCoarse, DPdyCoarse),
    DERIVATIVE(dpdyFine, DPdyFine),
    DERIVATIVE(fwidth, Fwidth),
    DERIVATIVE(fwidthCoarse, FwidthCoarse),
    DERIVATIVE(fwidthFine, FwidthFine),

    BARRIER(storageBarrier, Uniform),
    BARRIER(textureBarrier, Image),
    BARRIER(workgroupBarrier, Workgroup),
    FUNCTION(workgroupUniformLoad,
        {{PATTERN(WORKGROUP_POINTER)}, PATTERN(POINTEE), SCALARS, NO_OP, LOWER(UNIFORM_LOAD),
         .collective = WGSL_COLLECTIVE_BARRIER, .access = WGSL_READ, .uniform_argument = true}),

    ARITHMETIC(subgroupAdd, CONCRETE_NUMBERS, FAdd, IAdd, IAdd, Reduce, SHARED),
    ARITHMETIC(subgroupMul, CONCRETE_NUMBERS, FMul, IMul, IMul, Reduce, SHARED),
    ARITHMETIC(subgroupMax, CONCRETE_NUMBERS, FMax, SMax, UMax, Reduce, SHARED),
    ARITHMETIC(subgroupMin, CONCRETE_NUMBERS, FMin, SMin, UMin, Reduce, SHARED),
    ARITHMETIC(subgroupAnd, INTS_32, BitwiseAnd, BitwiseAnd, BitwiseAnd, Reduce, SHARED),
    ARITHMETIC(subgroupOr, INTS_32, BitwiseOr, BitwiseOr, BitwiseOr, Reduce, SHARED),
    ARITHMETIC(subgroupXor, INTS_32, BitwiseXor, BitwiseXor, BitwiseXor, Reduce, SHARED),
    ARITHMETIC(subgroupExclusiveAdd, CONCRETE_NUMBERS, FAdd, IAdd, IAdd, ExclusiveScan, VARYING),
    ARITHMETIC(subgroupExclusiveMul, CONCRETE_NUMBERS, FMul, IMul, IMul, ExclusiveScan, VARYING),
    ARITHMETIC(subgroupInclusiveAdd, CONCRETE_NUMBERS, FAdd, IAdd, IAdd, InclusiveScan, VARYING),
    ARITHMETIC(subgroupInclusiveMul, CONCRETE_NUMBERS, FMul, IMul, IMul, InclusiveScan, VARYING),
    FUNCTION(subgroupAll, {{BOOL}, BOOL, SCALARS, GROUP(All), SHARED}),
    FUNCTION(subgroupAny, {{BOOL}, BOOL, SCALARS, GROUP(Any), SHARED}),
    FUNCTION(subgroupBallot, {{BOOL}, PATTERN(VEC4U), SCALARS, GROUP(Ballot), SHARED}),
    FUNCTION(subgroupElect, {{NOTHING}, BOOL, SCALARS, GROUP(Elect), VARYING}),
    FUNCTION(subgroupBroadcastFirst, {{T}, T, CONCRETE_NUMBERS, GROUP(BroadcastFirst), SHARED}),
    FUNCTION(subgroupBroadcast,
        {{T, INTEGER}, T, CONCRETE_NUMBERS, GROUP(Broadcast), SHARED, .check = check_broadcast}),
    FUNCTION(subgroupShuffle,
        {{T, INTEGER}, T, CONCRETE_NUMBERS, GROUP(Shuffle), VARYING, .check = check_shuffle}),
    SHIFT(subgroupShuffleDown, ShuffleDown),
    SHIFT(subgroupShuffleUp, ShuffleUp),
    SHIFT(subgroupShuffleXor, ShuffleXor),
    FUNCTION(quadBroadcast,
        {{T, INTEGER}, T, CONCRETE_NUMBERS, GROUP(QuadBroadcast), VARYING, .check = check_quad_broadcast}),
    QUAD_SWAP(quadSwapX, 0),
    QUAD_SWAP(quadSwapY, 1),
    QUAD_SWAP(quadSwapDiagonal, 2),
};
/* clang-format on */
