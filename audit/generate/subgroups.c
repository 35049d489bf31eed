/* Subgroup instructions. They stand only in uniform control flow, since elsewhere Vulkan does not
 * say which invocations are active together. */
#include "audit/generate/signatures.h"

static ir_id subgroup_scope(struct ir_builder *b)
{
    return ir_u32(b, SpvScopeSubgroup);
}

/* An invocation whose source lies outside its quad keeps its own value. */
static struct value shuffle_relative(struct generator *g, const struct signature *signature,
                                     ir_id type)
{
    struct ir_builder *b = g->b;
    struct value value = pool_pick(g, type);
    ir_id delta = ir_u32(b, random_below(g, 4)), scope = subgroup_scope(b);
    ir_id shuffled = ir_build(b, signature->op, type, IR_LIST(scope, value.id, delta));
    ir_id lane = ir_with_bits(b, IR_OP(BitwiseAnd),
                              interface_built_in(g, SpvBuiltInSubgroupLocalInvocationId), 3);
    ir_id source = signature->op == IR_OP(GroupNonUniformShuffleUp) ? ir_subtract(b, lane, delta)
                                                                    : ir_add(b, lane, delta);

    value.id = ir_select(b, ir_with_bits(b, IR_OP(ULessThan), source, 4), shuffled, value.id);
    return value;
}

static struct value read_ballot(struct generator *g, const struct signature *signature, ir_id type)
{
    struct ir_builder *b = g->b;
    ir_op op = signature->op;
    ir_id scope = subgroup_scope(b), vote = pool_pick_condition(g), word = ir_type(b, IR_U32, 1);

    /* Finding a bit needs one that is set. */
    if (op == IR_OP(GroupNonUniformBallotFindLSB) || op == IR_OP(GroupNonUniformBallotFindMSB))
        vote = ir_or(b, vote, ir_build(b, IR_OP(GroupNonUniformElect), type, IR_LIST(scope)));

    ir_id ballot =
        ir_build(b, IR_OP(GroupNonUniformBallot), ir_type(b, IR_U32, 4), IR_LIST(scope, vote));
    switch (op) {
    case IR_OP(GroupNonUniformBallot):
        return (struct value){ballot};
    case IR_OP(GroupNonUniformInverseBallot):
        return (struct value){ir_build(b, op, type, IR_LIST(scope, ballot))};
    case IR_OP(GroupNonUniformBallotBitExtract):
        return (struct value){
            ir_build(b, op, type, IR_LIST(scope, ballot, pool_pick_masked(g, word, 3)))};
    case IR_OP(GroupNonUniformBallotBitCount):
        return (struct value){ir_build(b, op, word, IR_LIST(scope, random_below(g, 3), ballot))};
    default:
        return (struct value){ir_build(b, op, word, IR_LIST(scope, ballot))};
    }
}

#define ROW(name, feature, needs, ...)                                                             \
    {                                                                                              \
        .op = IR_OP(GroupNonUniform##name), .weight = 4, __VA_ARGS__,                              \
        .flags = NEEDS_UNIFORM_FLOW | (needs), .features = 1u << IR_FEATURE_SUBGROUP_##feature,    \
        .stages = IR_STAGE_COMPUTE                                                                 \
    }
#define MOVES(name, feature, lane)                                                                 \
    ROW(name, feature, NEEDS_QUADS, SCALARS_ALL, {SCOPE, ANY, lane}, 1)
#define REDUCES(name, scalars) ROW(name, ARITHMETIC, 0, scalars, {SCOPE, SCAN, ANY})
#define READS_BALLOT(name) ROW(name, BALLOT, 0, SCALAR(BOOL), .components = 1, .build = read_ballot)

const struct signature subgroup_signatures[] = {
    ROW(Elect, BASIC, 0, SCALAR(BOOL), {SCOPE}, .components = 1),
    ROW(All, VOTE, 0, SCALAR(BOOL), {SCOPE, ANY}, .components = 1),
    ROW(Any, VOTE, 0, SCALAR(BOOL), {SCOPE, ANY}, .components = 1),
    ROW(AllEqual, VOTE, 0, SCALARS_ALL, {SCOPE, ANY}, .result = RESULT_BOOLEAN),
    ROW(BroadcastFirst, BALLOT, 0, SCALARS_ALL, {SCOPE, ANY}, 1),

    MOVES(Broadcast, BALLOT, UNIFORM_LANE),
    MOVES(Shuffle, SHUFFLE, QUAD_LANE),
    MOVES(ShuffleXor, SHUFFLE, QUAD_LANE),
    MOVES(QuadBroadcast, QUAD, UNIFORM_LANE),
    MOVES(QuadSwap, QUAD, UNIFORM_LANE),
    ROW(ShuffleUp, SHUFFLE_RELATIVE, NEEDS_QUADS, SCALARS_ALL, .build = shuffle_relative),
    ROW(ShuffleDown, SHUFFLE_RELATIVE, NEEDS_QUADS, SCALARS_ALL, .build = shuffle_relative),

    READS_BALLOT(Ballot),
    READS_BALLOT(InverseBallot),
    READS_BALLOT(BallotBitExtract),
    READS_BALLOT(BallotBitCount),
    READS_BALLOT(BallotFindLSB),
    READS_BALLOT(BallotFindMSB),

    REDUCES(IAdd, SCALARS_INTEGER),
    REDUCES(IMul, SCALARS_INTEGER),
    REDUCES(SMin, SCALARS_INTEGER),
    REDUCES(SMax, SCALARS_INTEGER),
    REDUCES(UMin, SCALAR(U8) | SCALAR(U16) | SCALAR(U32) | SCALAR(U64)),
    REDUCES(UMax, SCALAR(U8) | SCALAR(U16) | SCALAR(U32) | SCALAR(U64)),
    REDUCES(BitwiseAnd, SCALARS_INTEGER),
    REDUCES(BitwiseOr, SCALARS_INTEGER),
    REDUCES(BitwiseXor, SCALARS_INTEGER),
    REDUCES(LogicalAnd, SCALAR(BOOL)),
    REDUCES(LogicalOr, SCALAR(BOOL)),
    REDUCES(LogicalXor, SCALAR(BOOL)),
    ROW(FAdd, ARITHMETIC, ROUNDS, SCALARS_FLOAT, {SCOPE, SCAN, ANY}, 1, 4),
    ROW(FMul, ARITHMETIC, ROUNDS, SCALARS_FLOAT, {SCOPE, SCAN, UP_TO_ONE}),
    ROW(FMin, ARITHMETIC, 0, SCALARS_FLOAT, {SCOPE, INCLUSIVE, ANY}, 1),
    ROW(FMax, ARITHMETIC, 0, SCALARS_FLOAT, {SCOPE, INCLUSIVE, ANY}, 1),
    {0},
};
