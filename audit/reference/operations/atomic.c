/* Atomic instructions. Among several invocations, what each gets back is unknown, but a sum or a
 * minimum is the same in any order. */
#include "audit/reference/machine/cells.h"
#include "audit/reference/operations/operation.h"

enum { POINTER, SCOPE, VALUE = 3, EXCHANGED_VALUE = 4, COMPARATOR = 5 };

/* Only within their scope are atomics sure to take turns. */
static bool has_all_in_scope(const struct step *step, const struct lane *lane)
{
    const uint32_t *groups = lane->machine->input->groups;
    uint64_t scope = scalar_bits(lane_operand(lane, step, SCOPE), 32).value;

    if (scope == SpvScopeWorkgroup)
        return step->operands[POINTER].type->storage == SpvStorageClassWorkgroup ||
               groups[0] * groups[1] * groups[2] == 1;
    return scope == SpvScopeDevice || scope == SpvScopeQueueFamily;
}

/* False if the lane goes no further with it. */
static bool find_place(const struct step *step, struct lane *lane, uint16_t kind,
                       struct place *place)
{
    const struct scalar *pointer = lane_operand(lane, step, POINTER);

    operation_fill(step, lane, scalar_unknown());
    if (!access_can_follow(step, lane, pointer))
        return false;
    *place = (struct place){lane_region(lane, step, pointer->region, pointer), pointer->offset,
                            pointer->pointee->scalar, kind, .pointer = pointer};
    if (pointer->pointee->kind != TYPE_SCALAR)
        lane_abandon(lane, step, NULL, "a pointer's type does not fit");
    return !lane->is_helper;
}

static void load(const struct step *step, struct lane *lane)
{
    struct place place;

    if (find_place(step, lane, ACCESS_ATOMIC, &place))
        *lane_result(lane, step) = cells_read(lane, step, place);
}

static void exchange(const struct step *step, struct lane *lane)
{
    struct place place;

    if (!find_place(step, lane, ACCESS_ATOMIC, &place))
        return;
    if (step->operation->op == IR_OP(AtomicExchange))
        *lane_result(lane, step) = cells_read(lane, step, place);
    cells_write(lane, step, place, *lane_operand(lane, step, VALUE));
}

static void compare_exchange(const struct step *step, struct lane *lane)
{
    struct place place;
    uint64_t is_equal;

    if (!find_place(step, lane, ACCESS_ORDER_MATTERS, &place))
        return;

    struct scalar old = *lane_result(lane, step) = cells_read(lane, step, place);
    struct scalar equal = operation_apply(IR_OP(LogicalEqual), step, lane, step->result.type, &old,
                                          lane_operand(lane, step, COMPARATOR));
    if (!scalar_decide(&equal, 1, &is_equal))
        cells_write(lane, step, place, old.cause ? old : scalar_unknown());
    else if (is_equal)
        cells_write(lane, step, place, *lane_operand(lane, step, EXCHANGED_VALUE));
}

/* Sums of floats depend on their order, and a difference commutes with a sum. */
static uint16_t kind_of(ir_op op)
{
    return op == IR_OP(FAdd) ? ACCESS_ORDER_MATTERS : op == IR_OP(ISub) ? IR_OP(IAdd) : op;
}

static void modify(const struct step *step, struct lane *lane)
{
    ir_op op = (ir_op)step->operation->mode;
    struct scalar one = scalar_exact(1, step_result_width(step));
    const struct scalar *value =
        step->operand_count > VALUE ? lane_operand(lane, step, VALUE) : &one;
    struct place place;

    if (!find_place(step, lane, has_all_in_scope(step, lane) ? kind_of(op) : ACCESS_ORDER_MATTERS,
                    &place))
        return;

    struct scalar content = cells_content(lane, step, place);
    bool may_repeat = lane->machine->exe->entry.stage == IR_STAGE_VERTEX;
    *lane_result(lane, step) = cells_read(lane, step, place);
    cells_write(lane, step, place,
                may_repeat ? scalar_unknown()
                           : operation_apply(op, step, lane, step->result.type, &content, value));
}

#define MODIFIES(op) .execute = modify, .mode = (op), .uses = USE_WRITTEN

const struct operation atomic_operations[] = {
    {IR_OP(AtomicLoad), .execute = load},
    {IR_OP(AtomicStore), .execute = exchange, .uses = USE_WRITTEN},
    {IR_OP(AtomicExchange), .execute = exchange, .uses = USE_WRITTEN},
    {IR_OP(AtomicCompareExchange), .execute = compare_exchange, .uses = USE_WRITTEN},
    {IR_OP(AtomicIIncrement), MODIFIES(IR_OP(IAdd))},
    {IR_OP(AtomicIDecrement), MODIFIES(IR_OP(ISub))},
    {IR_OP(AtomicIAdd), MODIFIES(IR_OP(IAdd))},
    {IR_OP(AtomicISub), MODIFIES(IR_OP(ISub))},
    {IR_OP(AtomicSMin), MODIFIES(IR_GLSL(SMin))},
    {IR_OP(AtomicUMin), MODIFIES(IR_GLSL(UMin))},
    {IR_OP(AtomicSMax), MODIFIES(IR_GLSL(SMax))},
    {IR_OP(AtomicUMax), MODIFIES(IR_GLSL(UMax))},
    {IR_OP(AtomicAnd), MODIFIES(IR_OP(BitwiseAnd))},
    {IR_OP(AtomicOr), MODIFIES(IR_OP(BitwiseOr))},
    {IR_OP(AtomicXor), MODIFIES(IR_OP(BitwiseXor))},
    {IR_OP(AtomicFAddEXT), MODIFIES(IR_OP(FAdd))},
    {IR_OP(AtomicFMinEXT), MODIFIES(IR_GLSL(FMin))},
    {IR_OP(AtomicFMaxEXT), MODIFIES(IR_GLSL(FMax))},
    {0},
};
