/* Instructions across a subgroup or a quad.
 *
 * The reference knows a subgroup's members only in a compute shader. There it trusts that the lanes
 * which take an `if` together are active together, but in a loop or a switch only that all are. */
#include "audit/reference/operations/derivative.h"

enum { SUBGROUP_SIZE_LIMIT = 128 };

struct subgroup {
    const struct step *step;
    struct lane *members[SUBGROUP_SIZE_LIMIT]; /* by their index in it; NULL if inactive */
    uint32_t size;
    uint32_t value; /* the index of the operand after the scope */
};

typedef struct scalar member_function(const struct subgroup *group, uint32_t own, uint32_t k);

static const struct scalar *operand_of(const struct subgroup *group, uint32_t member,
                                       uint32_t offset)
{
    const struct step *step = group->step;

    return lane_operand(group->members[member], step,
                        MIN(group->value + offset, step->operand_count));
}

static bool decide(const struct subgroup *group, uint32_t member, uint32_t offset, uint64_t *value)
{
    return scalar_decide(operand_of(group, member, offset), 32, value);
}

static uint32_t first_member(const struct subgroup *group)
{
    uint32_t first = 0;

    while (!group->members[first])
        first++;
    return first;
}

/* --- One member's value --- */

static struct scalar value_from(const struct subgroup *group, uint64_t member, uint32_t k)
{
    return member < group->size && group->members[member]
               ? operand_of(group, (uint32_t)member, 0)[k]
               : scalar_unknown();
}

static bool is_uniform(const struct subgroup *group, uint32_t offset, uint32_t k)
{
    const struct scalar *first = operand_of(group, first_member(group), offset) + k;

    for (uint32_t i = 0; i < group->size; i++) {
        if (group->members[i] && !scalar_same(first, operand_of(group, i, offset) + k))
            return false;
    }
    return true;
}

static struct scalar shuffle(const struct subgroup *group, uint32_t own, uint32_t k)
{
    uint64_t given, cluster = group->size;

    if (!decide(group, own, 1, &given))
        return scalar_unknown();
    switch (group->step->operation->op) {
    case IR_OP(GroupNonUniformShuffle):
        return value_from(group, given, k);
    case IR_OP(GroupNonUniformShuffleXor):
        return value_from(group, own ^ given, k);
    case IR_OP(GroupNonUniformShuffleUp):
        return value_from(group, own - given, k);
    case IR_OP(GroupNonUniformShuffleDown):
        return value_from(group, own + given, k);
    default:
        break;
    }

    /* The rest demand the same operand of all members. */
    if (!is_uniform(group, 1, 0))
        return scalar_unknown();
    switch (group->step->operation->op) {
    case IR_OP(GroupNonUniformQuadBroadcast):
        return value_from(group,
                          given < QUAD_SIZE ? own / QUAD_SIZE * QUAD_SIZE + given : UINT32_MAX, k);
    case IR_OP(GroupNonUniformQuadSwap):
        return value_from(group, own ^ (given % 3 + 1), k);
    case IR_OP(GroupNonUniformRotateKHR):
        if (group->step->operand_count > 3 &&
            (!decide(group, own, 2, &cluster) || !cluster || cluster > group->size))
            return scalar_unknown();
        return value_from(group, own / cluster * cluster + (own + given) % cluster, k);
    default:
        return value_from(group, given, k);
    }
}

static struct scalar broadcast_first(const struct subgroup *group, uint32_t own, uint32_t k)
{
    (void)own;
    return value_from(group, first_member(group), k);
}

/* --- Votes and ballots --- */

static struct scalar elect(const struct subgroup *group, uint32_t own, uint32_t k)
{
    (void)k;
    return scalar_exact(own == first_member(group), 1);
}

static struct scalar all_equal(const struct subgroup *group, uint32_t own, uint32_t k)
{
    const struct type *type = group->step->operands[group->value].type;
    ir_op equal = ir_is_float(type->scalar) ? IR_OP(FOrdEqual) : IR_OP(LogicalEqual);
    struct scalar all = scalar_exact(true, 1);

    for (uint32_t i = 0; i < group->size; i++) {
        for (k = 0; group->members[i] && k < type->count; k++) {
            struct scalar one =
                operation_apply(equal, group->step, group->members[own], type,
                                operand_of(group, own, 0) + k, operand_of(group, i, 0) + k);

            /* One NaN leaves the whole vote to the driver. */
            if (one.cause)
                return one;
            all = operation_apply(IR_OP(LogicalAnd), group->step, group->members[own],
                                  group->step->result.type, &all, &one);
        }
    }
    return all;
}

static struct scalar ballot(const struct subgroup *group, uint32_t own, uint32_t word)
{
    struct scalar result = scalar_exact(0, 32);

    (void)own;
    for (uint32_t i = word * 32; i < MIN(group->size, word * 32 + 32); i++) {
        struct bits vote =
            group->members[i] ? scalar_bits(operand_of(group, i, 0), 1) : (struct bits){0};

        result.bits.value |= vote.value << i % 32;
        result.bits.unknown |= vote.unknown << i % 32;
        if (vote.unknown)
            scalar_take_history(&result, operand_of(group, i, 0));
    }
    return result;
}

static struct scalar read_ballot(const struct subgroup *group, uint32_t own, uint32_t k)
{
    ir_op op = group->step->operation->op;
    bool is_count = op == IR_OP(GroupNonUniformBallotBitCount);
    uint32_t end = group->size, count = 0, lowest = 0, highest = 0;
    uint64_t index = own, word;

    (void)k;
    if (is_count && group->step->literals[1] != SpvGroupOperationReduce)
        end = own + (group->step->literals[1] == SpvGroupOperationInclusiveScan);
    if (op == IR_OP(GroupNonUniformBallotBitExtract) && !decide(group, own, 1, &index))
        return scalar_unknown();
    if (op == IR_OP(GroupNonUniformBallotBitExtract) || op == IR_OP(GroupNonUniformInverseBallot)) {
        bool is_defined = index < group->size;

        for (uint32_t i = 0; op == IR_OP(GroupNonUniformInverseBallot) && i < 4; i++)
            is_defined &= is_uniform(group, 0, i);
        return is_defined ? scalar_field(operand_of(group, own, 0) + index / 32, 32, index % 32, 1)
                          : scalar_unknown();
    }
    for (uint32_t i = 0; i < end; i++) {
        if (!scalar_decide(operand_of(group, own, is_count) + i / 32, 32, &word))
            return scalar_unknown();
        if (word >> i % 32 & 1) {
            lowest = count++ ? lowest : i;
            highest = i;
        }
    }
    if (!is_count && !count)
        return scalar_unknown();
    return scalar_exact(is_count                                    ? count
                        : op == IR_OP(GroupNonUniformBallotFindLSB) ? lowest
                                                                    : highest,
                        step_result_width(group->step));
}

/* --- Reductions and scans --- */

static struct scalar identity_of(ir_op op, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);

    switch (op) {
    case IR_OP(IMul):
        return scalar_exact(1, width);
    case IR_OP(FMul):
        return scalar_of_real(real_exact(1), width);
    case IR_OP(FAdd):
        return scalar_of_real(real_exact(0), width);
    case IR_OP(BitwiseAnd):
    case IR_GLSL(UMin):
        return scalar_exact(UINT64_MAX, width);
    case IR_GLSL(SMin):
        return scalar_exact(sign - 1, width);
    case IR_GLSL(SMax):
        return scalar_exact(sign, width);
    case IR_GLSL(FMin):
    case IR_GLSL(FMax):
        return scalar_unknown();
    default:
        return scalar_exact(0, width);
    }
}

/* A float may be flushed, or lose the sign of its zero, even if it is combined with no other. */
static struct scalar on_its_own(const struct step *step, const struct scalar *value)
{
    unsigned width = step_result_width(step);

    if (!ir_is_float(step->result.type->scalar))
        return *value;

    struct scalar result = step_scalar(step, real_operand(step->precision, value, width), width);
    scalar_take_history(&result, value);
    return result;
}

/* In some order, the large factors meet first, or the small ones. */
static bool may_leave_range(const struct subgroup *group, uint32_t k, uint32_t from, uint32_t end)
{
    const struct step *step = group->step;
    double large = 1, small = 1;

    for (uint32_t i = from; i < MIN(end, group->size); i++) {
        if (!group->members[i])
            continue;
        struct real size = real_absolute(
            real_operand(step->precision, operand_of(group, i, 1) + k, step_result_width(step)));

        large *= MAX(size.high, 1);
        small *= size.low > 0 ? MIN(size.low, 1) : 1;
    }
    return large > step->precision->greatest ||
           (small < step->precision->least_normal && large > 1);
}

/* Floats may be summed in any order, so none of what cancels may be forgotten on the way. */
static struct scalar combine(const struct subgroup *group, uint32_t own, uint32_t k,
                             uint32_t offset, uint32_t from, uint32_t end)
{
    const struct step *step = group->step;
    ir_op op = (ir_op)step->operation->mode;
    struct scalar total = identity_of(op, step_result_width(step));
    bool is_first = true;
    float cancelled = 0;

    for (uint32_t i = from; i < MIN(end, group->size); i++) {
        if (!group->members[i])
            continue;
        const struct scalar *value = operand_of(group, i, offset) + k;

        total = is_first ? on_its_own(step, value)
                         : operation_apply(op, step, group->members[own], step->result.type, &total,
                                           value);
        is_first = false;
        if (op == IR_OP(FAdd) && total.kind == SCALAR_INTERVAL)
            total.cancelled = cancelled = MAX(cancelled, total.cancelled);
    }
    if (op == IR_OP(FMul) && !total.cause && may_leave_range(group, k, from, end))
        return scalar_unknown();
    return total;
}

static struct scalar reduce(const struct subgroup *group, uint32_t own, uint32_t k)
{
    uint64_t cluster;

    switch (group->step->literals[1]) {
    case SpvGroupOperationReduce:
        return combine(group, own, k, 1, 0, group->size);
    case SpvGroupOperationInclusiveScan:
        return combine(group, own, k, 1, 0, own + 1);
    case SpvGroupOperationExclusiveScan:
        return combine(group, own, k, 1, 0, own);
    case SpvGroupOperationClusteredReduce:
        if (!decide(group, own, 2, &cluster) || !cluster || cluster > group->size)
            return scalar_unknown();
        return combine(group, own, k, 1, own / cluster * cluster,
                       own / cluster * cluster + cluster);
    default:
        return scalar_unknown();
    }
}

static struct scalar vote(const struct subgroup *group, uint32_t own, uint32_t k)
{
    return combine(group, own, k, 0, 0, group->size);
}

static struct scalar vote_in_quad(const struct subgroup *group, uint32_t own, uint32_t k)
{
    uint32_t first = own / QUAD_SIZE * QUAD_SIZE;

    return combine(group, own, k, 0, first, first + QUAD_SIZE);
}

/* --- Running --- */

/* Whoever the members are, some instructions give back what all of them have put in. */
static struct scalar among_strangers(const struct subgroup *all, member_function *function,
                                     uint32_t own, uint32_t k)
{
    const struct step *step = all->step;
    ir_op op = (ir_op)step->operation->mode;
    bool is_idempotent = function == reduce && step->literals[1] == SpvGroupOperationReduce &&
                         op != IR_OP(IAdd) && op != IR_OP(FAdd) && op != IR_OP(IMul) &&
                         op != IR_OP(FMul) && op != IR_OP(BitwiseXor);

    if ((function == broadcast_first || function == vote || is_idempotent) &&
        is_uniform(all, is_idempotent, k))
        return is_idempotent ? on_its_own(step, operand_of(all, own, 1) + k)
                             : operand_of(all, own, 0)[k];
    return scalar_unknown();
}

static bool is_quad_operation(const struct step *step, member_function *function)
{
    return function == vote_in_quad || step->operation->op == IR_OP(GroupNonUniformQuadBroadcast) ||
           step->operation->op == IR_OP(GroupNonUniformQuadSwap);
}

static bool are_members_known(const struct subgroup *group, member_function *function,
                              uint32_t count, uint32_t existing)
{
    const struct machine *machine = group->members[first_member(group)]->machine;

    if (machine->exe->entry.stage == IR_STAGE_FRAGMENT)
        return count == QUAD_SIZE && is_quad_operation(group->step, function);
    return machine->exe->entry.stage == IR_STAGE_COMPUTE && machine->input->has_linear_subgroups &&
           (count == existing || !machine->loops_and_switches);
}

static void run_subgroup(const struct subgroup *group, member_function *function, bool is_known,
                         bool is_alone)
{
    const struct step *step = group->step;

    for (uint32_t own = 0; own < group->size; own++) {
        for (uint32_t k = 0; group->members[own] && k < step->result.type->count; k++) {
            struct scalar value = is_known   ? function(group, own, k)
                                  : is_alone ? among_strangers(group, function, own, k)
                                             : scalar_unknown();

            value.origin = value.cause && value.origin ? value.origin : step->number;
            lane_result(group->members[own], step)[k] = value;
        }
    }
}

/* The instructions of the older extensions name no scope. */
static void across(const struct step *step, struct lanes lanes, member_function *function)
{
    struct machine *machine = lanes.items[0]->machine;
    ir_op op = step->operation->op;
    bool is_compute = machine->exe->entry.stage == IR_STAGE_COMPUTE;
    uint32_t size =
        is_compute ? MIN(machine->input->subgroup_size, SUBGROUP_SIZE_LIMIT) : QUAD_SIZE;
    bool has_scope = op <= IR_OP(GroupNonUniformQuadSwap) || op == IR_OP(GroupNonUniformRotateKHR);

    machine_spend(machine, (uint64_t)lanes.count * size / 4);
    for (uint32_t i = 0, count; i < lanes.count; i += count) {
        uint32_t first = lanes.items[i]->index / size * size;
        struct subgroup group = {step, .size = size, .value = has_scope};

        for (count = 0; i + count < lanes.count && lanes.items[i + count]->index < first + size;
             count++)
            group.members[lanes.items[i + count]->index - first] = lanes.items[i + count];

        /* A lane that the reference has lost, or one of another group, may bring any value. */
        bool is_alone = count == lanes.count && !machine->run->dropped_lanes &&
                        (count == machine->all.count || !machine->loops_and_switches);
        run_subgroup(
            &group, function,
            are_members_known(&group, function, count, MIN(size, machine->all.count - first)),
            is_alone);
    }
}

#define ACROSS(function)                                                                           \
    static void across_##function(const struct step *step, struct lanes lanes)                     \
    {                                                                                              \
        across(step, lanes, function);                                                             \
    }

ACROSS(shuffle)
ACROSS(broadcast_first)
ACROSS(elect)
ACROSS(all_equal)
ACROSS(ballot)
ACROSS(read_ballot)
ACROSS(reduce)
ACROSS(vote)
ACROSS(vote_in_quad)

#define ROW(name, function, op)                                                                    \
    {                                                                                              \
        IR_OP(name), .execute_together = across_##function, .mode = (op), .traits = USES_SUBGROUP  \
    }

const struct operation subgroup_operations[] = {
    ROW(GroupNonUniformElect, elect, 0),
    ROW(GroupNonUniformAll, vote, IR_OP(BitwiseAnd)),
    ROW(GroupNonUniformAny, vote, IR_OP(BitwiseOr)),
    ROW(GroupNonUniformAllEqual, all_equal, 0),
    ROW(GroupNonUniformQuadAllKHR, vote_in_quad, IR_OP(BitwiseAnd)),
    ROW(GroupNonUniformQuadAnyKHR, vote_in_quad, IR_OP(BitwiseOr)),

    ROW(GroupNonUniformBroadcast, shuffle, 0),
    ROW(GroupNonUniformBroadcastFirst, broadcast_first, 0),
    ROW(GroupNonUniformShuffle, shuffle, 0),
    ROW(GroupNonUniformShuffleXor, shuffle, 0),
    ROW(GroupNonUniformShuffleUp, shuffle, 0),
    ROW(GroupNonUniformShuffleDown, shuffle, 0),
    ROW(GroupNonUniformRotateKHR, shuffle, 0),
    ROW(GroupNonUniformQuadBroadcast, shuffle, 0),
    ROW(GroupNonUniformQuadSwap, shuffle, 0),

    ROW(GroupNonUniformBallot, ballot, 0),
    ROW(GroupNonUniformInverseBallot, read_ballot, 0),
    ROW(GroupNonUniformBallotBitExtract, read_ballot, 0),
    ROW(GroupNonUniformBallotBitCount, read_ballot, 0),
    ROW(GroupNonUniformBallotFindLSB, read_ballot, 0),
    ROW(GroupNonUniformBallotFindMSB, read_ballot, 0),

    ROW(GroupNonUniformIAdd, reduce, IR_OP(IAdd)),
    ROW(GroupNonUniformFAdd, reduce, IR_OP(FAdd)),
    ROW(GroupNonUniformIMul, reduce, IR_OP(IMul)),
    ROW(GroupNonUniformFMul, reduce, IR_OP(FMul)),
    ROW(GroupNonUniformSMin, reduce, IR_GLSL(SMin)),
    ROW(GroupNonUniformUMin, reduce, IR_GLSL(UMin)),
    ROW(GroupNonUniformFMin, reduce, IR_GLSL(FMin)),
    ROW(GroupNonUniformSMax, reduce, IR_GLSL(SMax)),
    ROW(GroupNonUniformUMax, reduce, IR_GLSL(UMax)),
    ROW(GroupNonUniformFMax, reduce, IR_GLSL(FMax)),
    ROW(GroupNonUniformBitwiseAnd, reduce, IR_OP(BitwiseAnd)),
    ROW(GroupNonUniformBitwiseOr, reduce, IR_OP(BitwiseOr)),
    ROW(GroupNonUniformBitwiseXor, reduce, IR_OP(BitwiseXor)),
    ROW(GroupNonUniformLogicalAnd, reduce, IR_OP(BitwiseAnd)),
    ROW(GroupNonUniformLogicalOr, reduce, IR_OP(BitwiseOr)),
    ROW(GroupNonUniformLogicalXor, reduce, IR_OP(BitwiseXor)),

    ROW(SubgroupBallotKHR, ballot, 0),
    ROW(SubgroupFirstInvocationKHR, broadcast_first, 0),
    ROW(SubgroupReadInvocationKHR, shuffle, 0),
    ROW(SubgroupAllKHR, vote, IR_OP(BitwiseAnd)),
    ROW(SubgroupAnyKHR, vote, IR_OP(BitwiseOr)),
    ROW(SubgroupAllEqualKHR, all_equal, 0),
    {0},
};
