#include "audit/shape.h"

#include "base/bits.h"
#include "base/hash.h"
#include "ir/builder/builder.h"
#include "ir/operands.h"

enum { MANY_SELECTIONS = 48 };

ir_op shape_family_of(ir_op op)
{
    static const ir_op families[][2] = {
        {IR_OP(VectorExtractDynamic), IR_OP(VectorInsertDynamic)},
        {IR_OP(UDiv), IR_OP(SDiv)},
        {IR_OP(UMod), IR_OP(SMod)},
        {IR_OP(FRem), IR_OP(FMod)},
        {IR_OP(UMulExtended), IR_OP(SMulExtended)},
        {IR_OP(LogicalEqual), IR_OP(LogicalNot)},
        {IR_OP(IEqual), IR_OP(SLessThanEqual)},
        {IR_OP(FOrdEqual), IR_OP(FUnordGreaterThanEqual)},
        {IR_OP(ShiftRightLogical), IR_OP(ShiftLeftLogical)},
        {IR_OP(BitwiseOr), IR_OP(Not)},
        {IR_OP(BitFieldInsert), IR_OP(BitFieldUExtract)},
        {IR_OP(DPdx), IR_OP(FwidthCoarse)},
        {IR_OP(AtomicExchange), IR_OP(AtomicXor)},
        {IR_OP(GroupNonUniformBallot), IR_OP(GroupNonUniformBallotFindMSB)},
        {IR_OP(GroupNonUniformShuffle), IR_OP(GroupNonUniformShuffleDown)},
        {IR_OP(GroupNonUniformIAdd), IR_OP(GroupNonUniformLogicalXor)},
        {IR_OP(GroupNonUniformQuadBroadcast), IR_OP(GroupNonUniformQuadSwap)},
        {IR_OP(SDot), IR_OP(SUDotAccSat)},
        {IR_GLSL(Round), IR_GLSL(Trunc)},
        {IR_GLSL(Floor), IR_GLSL(Ceil)},
        {IR_GLSL(FMin), IR_GLSL(SClamp)},
        {IR_GLSL(PackSnorm4x8), IR_GLSL(PackUnorm2x16)},
        {IR_GLSL(FindILsb), IR_GLSL(FindUMsb)},
        {IR_GLSL(InterpolateAtCentroid), IR_GLSL(InterpolateAtOffset)},
        {IR_GLSL(NMin), IR_GLSL(NClamp)},
    };

    /* Compilers turn these into one another, as they do x + x and x * 2. */
    if (op == IR_OP(ISub) || op == IR_OP(IMul) || op == IR_OP(IAddCarry) || op == IR_OP(ISubBorrow))
        return IR_OP(IAdd);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (op >= families[i][0] && op <= families[i][1])
            return families[i][0];
    }
    return op;
}

static void add(uint64_t *set, uint64_t first, uint64_t second)
{
    bits_add(set, hash_mix(hash_mix(0, first), second) % SHAPE_BITS);
}

/* Compilers do not tell signed types from unsigned ones. */
static enum ir_scalar signless(enum ir_scalar scalar)
{
    return ir_is_integer(scalar) ? ir_integer(ir_width(scalar), false) : scalar;
}

static bool is_interface(SpvStorageClass storage)
{
    return storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
           storage != SpvStorageClassWorkgroup;
}

static bool says_nothing(const struct ir_builder *b, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_OP(Function):
    case IR_OP(FunctionEnd):
    case IR_OP(Label):
    case IR_OP(Branch):
    case IR_OP(Return):
    case IR_OP(Variable):
    case IR_OP(CompositeExtract):
        return true;
    case IR_OP(Load):
    case IR_OP(Store):
    case IR_OP(AccessChain):
        return is_interface(ir_storage_of(b, inst->arguments[0]));
    case IR_OP(Bitcast):
        return signless(ir_scalar_of(b, inst->type)) ==
               signless(ir_scalar_of(b, inst->arguments[0]));
    default:
        return false;
    }
}

static void add_type(struct shape *shape, ir_op op, enum ir_scalar scalar)
{
    if (scalar) {
        add(shape->types, 0, signless(scalar));
        add(shape->types, op, signless(scalar));
    }
}

struct shape shape_of(struct ir_module *module)
{
    struct ir_builder b = ir_builder_for(module);
    struct shape shape = {0};
    uint32_t selections = 0;

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        selections += inst->op == IR_OP(SelectionMerge);
        if (says_nothing(&b, inst))
            continue;

        ir_op family = shape_family_of(inst->op);
        add(shape.ops, family, 0);
        add_type(&shape, family, ir_scalar_of(&b, inst->type));
        IR_FOR_EACH_ID(operand, module, inst)
            add_type(&shape, family, ir_scalar_of(&b, operand.id));
    }
    shape.has_many_selections = selections >= MANY_SELECTIONS;
    return shape;
}

static bool is_subset(const uint64_t *part, const uint64_t *whole)
{
    for (size_t i = 0; i < SHAPE_BITS / 64; i++) {
        if (part[i] & ~whole[i])
            return false;
    }
    return true;
}

bool shape_holds_ops(const struct shape *whole, const struct shape *part)
{
    static const struct shape empty;

    return !is_subset(part->ops, empty.ops) && is_subset(part->ops, whole->ops);
}

bool shape_holds(const struct shape *whole, const struct shape *part)
{
    return shape_holds_ops(whole, part) && is_subset(part->types, whole->types) &&
           whole->has_many_selections >= part->has_many_selections;
}

void shape_intersect(struct shape *shape, const struct shape *other)
{
    shape->has_many_selections &= other->has_many_selections;
    for (size_t i = 0; i < SHAPE_BITS / 64; i++) {
        shape->ops[i] &= other->ops[i];
        shape->types[i] &= other->types[i];
    }
}
