#include "audit/reference/machine/machine.h"

enum {
    /* Beside the resources': the vertices, the attachments, and buffers behind addresses. */
    FURTHER_REGION_LIMIT = 280,
    REPETITION_LIMIT = 4,
};

static void note_obstacle(struct run *run, const struct step *step, const struct scalar *value,
                          const char *what)
{
    run->obstacle.what = what;
    run->obstacle.step = step;
    run->obstacle.value = value ? *value : (struct scalar){0};
}

void lane_abandon(const struct lane *lane, const struct step *step, const struct scalar *value,
                  const char *what)
{
    note_obstacle(lane->machine->run, step, value, what);
    job_fail(lane->machine->job, FAILURE_MALFORMED, "undefined");
}

void lane_abandon_beyond(const struct lane *lane, const struct step *step,
                         const struct scalar *value, const char *what)
{
    lane->machine->run->obstacle.is_too_large = true;
    lane_abandon(lane, step, value, what);
}

void lane_drop(struct lane *lane, const struct step *step, const struct scalar *value,
               const char *what)
{
    struct run *run = lane->machine->run;

    if (executable_writes_memory(lane->machine->exe, lane->machine->input->first_own_id))
        lane_abandon(lane, step, value, what);
    if (!run->obstacle.what)
        note_obstacle(run, step, value, what);
    run->dropped_lanes |= UINT32_C(1) << MIN(lane->index, 31);
    run->may_trap = true;
    lane->state = LANE_DROPPED;
    lane->machine->lost_lanes++;
}

static _Noreturn void stop_at_limit(struct machine *machine, const char *what)
{
    note_obstacle(machine->run, NULL, &machine->last_condition, what);
    job_fail(machine->job, FAILURE_LIMIT, "past a limit");
}

void machine_spend(struct machine *machine, uint64_t steps)
{
    machine->run->steps += steps;
    if (machine->run->steps > machine->input->step_limit)
        stop_at_limit(machine, "it takes more steps than the limit");
}

uint32_t machine_add_region(struct machine *machine, struct region region)
{
    struct run *run = machine->run;

    if (run->region_count == machine->exe->region_count + FURTHER_REGION_LIMIT)
        stop_at_limit(machine, "it follows more addresses than the limit");
    if (!region.size)
        machine->input->describe(machine->input->data, &region);
    run->regions[run->region_count] = region;
    return run->region_count++;
}

struct region *lane_region(const struct lane *lane, const struct step *step, uint32_t index,
                           const struct scalar *user)
{
    struct machine *machine = lane->machine;

    if (index == REGION_OF_NULL && user->kind == SCALAR_POINTER &&
        user->offset != NOWHERE_BY_INDEX) {
        machine->run->obstacle.is_no_address = true;
        lane_abandon(lane, step, user, "an address leads nowhere");
    }
    if (index < REGION_OF_FIRST_RESOURCE || index >= machine->run->region_count)
        lane_abandon_beyond(lane, step, user, "an index is out of bounds");

    struct region *region = &machine->run->regions[index];
    if (region->resource && region->resource->period > 1 && !step->is_non_uniform) {
        struct region *first = &machine->run->regions[region->resource->first_region];

        if (first->picking_time == machine->time && first->picked != index)
            lane_abandon_beyond(lane, step, user,
                                "invocations pick different descriptors without NonUniform");
        first->picked = index;
        first->picking_time = machine->time;
    }
    return region;
}

/* --- A run --- */

static void add_resources(struct machine *machine)
{
    struct run *run = machine->run;

    run->regions = job_allocate(machine->job, machine->exe->region_count + FURTHER_REGION_LIMIT,
                                sizeof *run->regions);
    while (run->region_count < REGION_OF_FIRST_RESOURCE)
        run->regions[run->region_count++] = (struct region){REGION_NONE};
    VECTOR_FOR_EACH(const struct resource, resource, &machine->exe->resources) {
        for (uint32_t i = 0; i < resource->period; i++)
            machine_add_region(
                machine, (struct region){
                             REGION_RESOURCE, resource, i,
                             region_key(REGION_RESOURCE, resource->variable, i),
                             resource->storage == SpvStorageClassWorkgroup ? TYPE_SIZE_LIMIT : 0});
    }
}

static void add_lanes(struct machine *machine)
{
    const struct executable *exe = machine->exe;
    uint32_t count = executable_lane_count(exe);
    struct lane *lanes = JOB_NEW_ARRAY(machine->job, struct lane, count);

    machine->all = (struct lanes){JOB_NEW_ARRAY(machine->job, struct lane *, count), count};
    for (uint32_t i = 0; i < count; i++) {
        lanes[i] = (struct lane){
            machine,
            JOB_NEW_ARRAY(machine->job, struct scalar, exe->slot_count + OPERAND_SCALAR_LIMIT),
            exe->constants.items,
            machine->input->salt,
            i,
        };
        machine->all.items[i] = &lanes[i];
    }
}

static void run_group(struct machine *machine, const uint32_t group[3], uint32_t first_invocation)
{
    machine->first_epoch_of_group = ++machine->epoch;
    machine->workgroup_cells = (struct map){0};
    FOR_EACH_LANE(lane, machine->all)
    {
        lane->invocation = first_invocation + lane->index;
        lane->state = LANE_RUNNING;
    }
    stage_begin(machine, group);
    machine_call(machine, 0, machine->all);
    stage_end(machine);
}

static void run_groups(struct machine *machine)
{
    const struct executable *exe = machine->exe;
    const uint32_t *counts = machine->input->groups;
    uint32_t group[3], invocation = 1;

    machine->run->visited = JOB_NEW_ARRAY(machine->job, bool, exe->blocks.count);
    machine->active = JOB_NEW_ARRAY(machine->job, struct lanes, exe->functions.count);
    machine->scratch = JOB_NEW_ARRAY(machine->job, struct scalar, exe->phi_scalars + 1);
    add_resources(machine);
    for (group[2] = 0; group[2] < counts[2]; group[2]++) {
        for (group[1] = 0; group[1] < counts[1]; group[1]++) {
            for (group[0] = 0; group[0] < counts[0]; group[0]++, invocation += machine->all.count)
                run_group(machine, group, invocation);
        }
    }
}

static void run_until_settled(struct job *job, void *data)
{
    struct machine *machine = data;
    struct run *run = machine->run;

    add_lanes(machine);
    machine->racing_reads = JOB_NEW(job, struct map);

    struct machine fresh = *machine;
    for (unsigned i = 0; i < REPETITION_LIMIT; i++) {
        *machine = fresh;
        *run = (struct run){0};
        run_groups(machine);
        if (!machine->must_repeat)
            return;
    }
    lane_abandon(machine->all.items[0], NULL, NULL, "its races have no end");
}

const struct run *reference_run(struct job *job, const struct executable *exe,
                                const struct reference_input *input)
{
    static const struct run without_memory = {RUN_PAST_LIMIT,
                                              {"it needs more memory than the limit"}};
    struct machine machine = {job, exe, input, arena_allocate(&job->arena, sizeof(struct run))};

    if (!machine.run)
        return &without_memory;
    *machine.run = (struct run){0};
    if (job_run(job, run_until_settled, &machine))
        return machine.run;
    if (job->failure.kind == FAILURE_MEMORY)
        return &without_memory;
    machine.run->status = job->failure.kind == FAILURE_LIMIT ? RUN_PAST_LIMIT : RUN_UNDEFINED;
    return machine.run;
}
