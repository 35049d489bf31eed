/* Which lanes run which block next. */
#include "audit/reference/operations/operation.h"

static void observe(const struct step *step, struct lanes lanes)
{
    const struct reference_input *input = lanes.items[0]->machine->input;

    if (!input->observe || !(input->observes_all || step->operation->traits & DECIDES))
        return;
    FOR_EACH_LANE(lane, lanes)
    {
        if (lane->state != LANE_DROPPED)
            input->observe(input->data, step, lane);
    }
}

static const struct operand *incoming(const struct step *phi, ir_id parent)
{
    for (uint32_t i = 0; i + 1 < phi->operand_count; i += 2) {
        if (phi->literals[i + 1] == parent)
            return &phi->operands[i];
    }
    return NULL;
}

/* All phis of a block read before any of them writes. */
static void run_phis(const struct step *phis, uint32_t count, struct lane *lane)
{
    struct scalar *next = lane->machine->scratch;

    for (const struct step *phi = phis; phi < phis + count; phi++) {
        const struct operand *value = incoming(phi, lane->previous);

        if (!value || value->type->count != phi->result.type->count)
            lane_abandon(lane, phi, NULL, "a phi has no value");
        memcpy(next, lane_slots(lane, value), value->type->count * sizeof *next);
        next += value->type->count;
    }
    next = lane->machine->scratch;
    for (const struct step *phi = phis; phi < phis + count; phi++) {
        memcpy(lane_result(lane, phi), next, phi->result.type->count * sizeof *next);
        next += phi->result.type->count;
        operation_relax(phi, lane);
    }
}

static void keep_running_lanes(struct lanes *lanes)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < lanes->count; i++) {
        if (lanes->items[i]->state == LANE_RUNNING)
            lanes->items[kept++] = lanes->items[i];
    }
    lanes->count = kept;
}

static void run_block(struct machine *machine, const struct block *block, struct lanes lanes)
{
    const struct step *steps = &machine->exe->steps.items[block->first_step];

    machine_spend(machine, (uint64_t)block->step_count * lanes.count);
    machine->loops_and_switches += block->is_in_loop_or_switch;
    FOR_EACH_LANE(lane, lanes)
    {
        run_phis(steps, block->phi_count, lane);
        lane->block = NO_BLOCK;
    }
    for (uint32_t i = 0; i < block->step_count && lanes.count; i++) {
        uint32_t lost = machine->lost_lanes;

        machine->time++;
        if (i >= block->phi_count)
            operation_run(&steps[i], lanes);
        observe(&steps[i], lanes);
        if (machine->lost_lanes != lost)
            keep_running_lanes(&lanes);
    }
    machine->loops_and_switches -= block->is_in_loop_or_switch;
}

/* Puts the lanes that are furthest behind into `active`, and returns their block. */
static uint32_t pick_lanes(struct lanes lanes, struct lanes *active)
{
    uint32_t least = NO_BLOCK;

    FOR_EACH_LANE(lane, lanes)
    {
        if (lane->state != LANE_RUNNING || lane->block > least)
            continue;
        if (lane->block < least)
            active->count = 0;
        least = lane->block;
        active->items[active->count++] = lane;
    }
    return least;
}

void machine_call(struct machine *machine, uint32_t function, struct lanes lanes)
{
    enum { CALL_DEPTH_LIMIT = 256 };
    const struct function *caller = machine->function;
    struct lanes *active = &machine->active[function];

    if (active->count || machine->call_depth++ == CALL_DEPTH_LIMIT)
        lane_abandon(lanes.items[0], NULL, NULL, "its calls recurse, or go too deep");
    if (!active->items)
        active->items = JOB_NEW_ARRAY(machine->job, struct lane *, machine->all.count);
    machine->function = &machine->exe->functions.items[function];
    FOR_EACH_LANE(lane, lanes)
    lane->block = machine->function->first_block;

    for (uint32_t block; (block = pick_lanes(lanes, active)) != NO_BLOCK; active->count = 0) {
        machine->run->visited[block] = true;
        run_block(machine, &machine->exe->blocks.items[block], *active);
    }
    active->count = 0;
    machine->function = caller;
    machine->call_depth--;
}
