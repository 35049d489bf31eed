/* Branches, calls, barriers and the ends of fragments. */
#include "audit/reference/operations/operation.h"

static void go_to(const struct step *step, struct lane *lane, uint32_t operand)
{
    const struct executable *exe = lane->machine->exe;
    uint32_t target = step->operands[operand].target;

    if (target >= exe->blocks.count || exe->blocks.items[target].label != step->literals[operand])
        lane_abandon(lane, step, NULL, "a branch leads nowhere");
    lane->block = target;
    lane->previous = step->inst->parent;
}

static void branch(const struct step *step, struct lane *lane)
{
    go_to(step, lane, 0);
}

static bool decide(const struct step *step, struct lane *lane, uint64_t *value)
{
    const struct scalar *selector = lane_operand(lane, step, 0);

    if (selector->source)
        lane->machine->last_condition = *selector;
    if (scalar_decide(selector, step_width(step, 0), value))
        return true;
    lane_drop(lane, step, selector, "a branch could go either way");
    return false;
}

static void branch_conditional(const struct step *step, struct lane *lane)
{
    uint64_t condition;

    if (decide(step, lane, &condition))
        go_to(step, lane, condition ? 1 : 2);
}

static void branch_switch(const struct step *step, struct lane *lane)
{
    unsigned width = step_width(step, 0), words = width > 32 ? 2 : 1;
    uint32_t target = 1;
    uint64_t selector;

    if (!decide(step, lane, &selector))
        return;
    for (uint32_t i = 2; i + words < step->operand_count; i += words + 1) {
        uint64_t literal =
            step->literals[i] | (words > 1 ? (uint64_t)step->literals[i + 1] << 32 : 0);

        if ((literal & mask_of(width)) == selector)
            target = i + words;
    }
    machine_spend(lane->machine, step->operand_count / OPERAND_SCALAR_LIMIT);
    go_to(step, lane, target);
}

static void reach_unreachable(const struct step *step, struct lane *lane)
{
    lane_abandon(lane, step, NULL, "it comes to a place that it calls unreachable");
}

static void assume(const struct step *step, struct lane *lane)
{
    uint64_t holds;

    if (decide(step, lane, &holds) && !holds)
        lane_abandon(lane, step, lane_operand(lane, step, 0), "an assumption fails");
}

/* --- Calls --- */

static void hand_on(const struct step *step, const struct lane *lane, const struct operand *to,
                    const struct operand *from)
{
    if (to->type->count != from->type->count)
        lane_abandon(lane, step, NULL, "a call's types do not fit");
    machine_spend(lane->machine, to->type->count / OPERAND_SCALAR_LIMIT);
    memmove(lane_slots(lane, to), lane_slots(lane, from), to->type->count * sizeof(struct scalar));
}

static void call(const struct step *step, struct lanes lanes)
{
    struct machine *machine = lanes.items[0]->machine;
    const struct function *callee = &machine->exe->functions.items[step->operands[0].target];

    if (callee->parameters.count + 1 != step->operand_count)
        lane_abandon(lanes.items[0], step, NULL, "a call's types do not fit");
    FOR_EACH_LANE(lane, lanes)
    {
        for (uint32_t i = 0; i < callee->parameters.count; i++) {
            const struct operand *parameter = &callee->parameters.items[i];

            hand_on(step, lane, parameter, &step->operands[i + 1]);
            for (uint32_t k = 0; parameter->type->has_relaxed && k < parameter->type->count; k++)
                scalar_relax(&lane_slots(lane, parameter)[k], parameter->type->scalar);
        }
    }
    machine_call(machine, step->operands[0].target, lanes);
    FOR_EACH_LANE(lane, lanes)
    hand_on(step, lane, &step->result, &callee->result);
}

static void leave(const struct step *step, struct lane *lane)
{
    if (step->operand_count)
        hand_on(step, lane, &lane->machine->function->result, &step->operands[0]);
    lane->block = NO_BLOCK;
}

/* --- Fragments --- */

/* A later load of HelperInvocation sees the change only if it is volatile. */
static void demote(struct lane *lane)
{
    lane->is_helper = true;
    VECTOR_FOR_EACH(const struct varying, input, &lane->machine->exe->inputs) {
        if (input->built_in == SpvBuiltInHelperInvocation)
            lane->own[input->slot] = scalar_truth(true, true);
    }
}

static void discard(const struct step *step, struct lane *lane)
{
    lane->machine->run->discard = step;
    if (step->operation->op == IR_OP(DemoteToHelperInvocation)) {
        demote(lane);
    } else {
        lane->state = LANE_DISCARDED;
        lane->machine->lost_lanes++;
    }
}

static void is_helper(const struct step *step, struct lane *lane)
{
    operation_fill(step, lane, scalar_exact(lane->is_helper, 1));
}

/* --- Barriers --- */

static uint32_t constant_operand(const struct step *step, const struct lane *lane, uint32_t index)
{
    return (uint32_t)scalar_bits(lane_operand(lane, step, index), 32).value;
}

static void memory_barrier(const struct step *step, struct lanes lanes)
{
    const struct lane *lane = lanes.items[0];

    if (constant_operand(step, lane, 0) == SpvScopeSubgroup)
        lane->machine->has_subgroup_barrier = true;
    else
        lane->machine->fenced |= constant_operand(step, lane, 1);
}

static void control_barrier(const struct step *step, struct lanes lanes)
{
    static const uint32_t semantics[MEMORY_CLASS_COUNT] = {
        [MEMORY_WORKGROUP] = SpvMemorySemanticsWorkgroupMemoryMask,
        [MEMORY_BUFFER] = SpvMemorySemanticsUniformMemoryMask,
        [MEMORY_IMAGE] = SpvMemorySemanticsImageMemoryMask,
    };
    const struct lane *lane = lanes.items[0];
    struct machine *machine = lane->machine;

    if (constant_operand(step, lane, 0) != SpvScopeWorkgroup) {
        machine->has_subgroup_barrier = true;
        return;
    }
    if (lanes.count != machine->all.count)
        lane_abandon(lane, step, &machine->last_condition,
                     "not every invocation comes to a barrier");
    machine->epoch++;
    machine->fenced |= constant_operand(step, lane, 2);
    for (enum memory_class class = 0; class < MEMORY_CLASS_COUNT; class ++) {
        if (machine->fenced & semantics[class])
            machine->synchronized[class] = machine->epoch;
    }
    machine->fenced = 0;
}

static void give_unknown(const struct step *step, struct lane *lane)
{
    operation_fill(step, lane, scalar_unknown());
}

const struct operation flow_operations[] = {
    {IR_OP(Branch), .execute = branch},
    {IR_OP(BranchConditional), .execute = branch_conditional, .traits = DECIDES},
    {IR_OP(Switch), .execute = branch_switch, .traits = DECIDES},
    {IR_OP(Unreachable), .execute = reach_unreachable},
    {IR_OP(AssumeTrueKHR), .execute = assume},

    /* Those that stand first in their block are run with it. */
    {IR_OP(Phi), .execute = give_unknown, .traits = TAKES_AGGREGATES | ACCESSES},

    {IR_OP(FunctionCall), .execute_together = call, .traits = TAKES_AGGREGATES | ACCESSES},
    {IR_OP(Return), .execute = leave},
    {IR_OP(ReturnValue), .execute = leave, .traits = TAKES_AGGREGATES},

    {IR_OP(Kill), .execute = discard},
    {IR_OP(TerminateInvocation), .execute = discard},
    {IR_OP(DemoteToHelperInvocation), .execute = discard},
    {IR_OP(IsHelperInvocationEXT), .execute = is_helper},

    {IR_OP(MemoryBarrier), .execute_together = memory_barrier},
    {IR_OP(ControlBarrier), .execute_together = control_barrier},
    {IR_OP(ReadClockKHR), .execute = give_unknown},
    {0},
};
