#include "audit/locate/suspects.h"

#include "audit/reference/operations/operation.h"

enum {
    /* Each probe is a store, and a driver's time to compile grows faster than their number. */
    PROBE_LIMIT = 96,
    NEIGHBOUR_LIMIT = 64,

    TURN_LIMIT = 256,
    LOG_SIZE_LIMIT = 4 << 20,
};

/* A list without repeats. */
struct step_set {
    step_list list;
    bool *has;
};

static struct step_set new_set(const struct suspects *suspects)
{
    return (struct step_set){
        .has = JOB_NEW_ARRAY(suspects->job, bool, suspects->harness->exe->steps.count)};
}

static void add(const struct suspects *suspects, struct step_set *set, uint32_t step)
{
    if (step && !set->has[step]) {
        set->has[step] = true;
        VECTOR_PUSH(suspects->job, &set->list, step);
    }
}

static void add_all(const struct suspects *suspects, struct step_set *set, const step_list *steps)
{
    VECTOR_FOR_EACH(const uint32_t, step, steps)
        add(suspects, set, *step);
}

static const struct step *step_at(const struct suspects *suspects, uint32_t number)
{
    return &suspects->harness->exe->steps.items[number];
}

static bool only_accesses(const struct suspects *suspects, uint32_t step)
{
    return step_at(suspects, step)->operation->traits & ACCESSES;
}

static void add_causes(const struct suspects *suspects, struct step_set *set, uint32_t number)
{
    const struct dependence *dependence = &suspects->dependences->of[number];
    const struct step *step = step_at(suspects, number);

    for (uint32_t i = 0; i < step->operand_count; i++) {
        if (step->operands[i].type->count && !step->operands[i].is_constant)
            add(suspects, set, dependences_step_of(suspects->dependences, step->literals[i]));
    }
    add_all(suspects, set, &dependence->producers);
    add_all(suspects, set, &dependence->branches);
}

/* The targets, their causes, the indices and handles behind those, and whatever has carried them.
 */
static struct step_set neighbours_of(const struct suspects *suspects, step_list targets)
{
    struct step_set set = new_set(suspects);

    add_all(suspects, &set, &targets);
    for (uint32_t i = 0; i < set.list.count; i++) {
        uint32_t step = set.list.items[i];

        if (i < targets.count || !harness_can_probe(suspects->harness, step_at(suspects, step)))
            add_causes(suspects, &set, step);
    }
    VECTOR_FOR_EACH(const uint32_t, target, &targets) {
        VECTOR_FOR_EACH(const uint32_t, producer, &suspects->dependences->of[*target].producers)
            add_all(suspects, &set, &suspects->dependences->of[*producer].carriers);
    }
    return set;
}

static bool is_open(const struct suspects *suspects, uint32_t step)
{
    return !suspects->is_cleared[step] &&
           harness_can_probe(suspects->harness, step_at(suspects, step));
}

bool suspects_are_cleared_around(struct suspects *suspects, uint32_t step)
{
    struct step_set set = neighbours_of(suspects, (step_list){&step, 1});

    VECTOR_FOR_EACH(const uint32_t, neighbour, &set.list) {
        if (*neighbour != step && is_open(suspects, *neighbour))
            return false;
    }
    return true;
}

/* At most `room` of the open steps of one kind, evenly apart. */
static void add_sample(const struct suspects *suspects, struct step_set *chosen,
                       const step_list *past, bool accessing, uint32_t room)
{
    step_list open = {0};

    VECTOR_FOR_EACH(const uint32_t, step, past) {
        if (!chosen->has[*step] && is_open(suspects, *step) &&
            only_accesses(suspects, *step) == accessing)
            VECTOR_PUSH(suspects->job, &open, *step);
    }
    for (uint32_t i = 0; i < MIN(room, open.count); i++)
        add(suspects, chosen, open.items[room < open.count ? (uint64_t)i * open.count / room : i]);
}

/* A step that the device could run more often than the reference has gets a turn to spare. */
static uint32_t turns_for(const struct suspects *suspects, uint32_t number, uint32_t probe_count)
{
    const struct executable *exe = suspects->harness->exe;
    uint32_t room = LOG_SIZE_LIMIT / (probe_count * executable_lane_count(exe) * LOG_GROUPS * 16);
    bool is_in_entry = exe->functions.count == 1 ||
                       number < exe->blocks.items[exe->functions.items[1].first_block].first_step;

    if (!exe->has_loops && is_in_entry)
        return 1;
    return MIN(suspects->dependences->of[number].turns + 1, MIN(MAX(room, 2), TURN_LIMIT));
}

void suspects_choose(struct suspects *suspects, step_list targets)
{
    struct step_set past = neighbours_of(suspects, targets), chosen = new_set(suspects);

    VECTOR_FOR_EACH(const uint32_t, step, &past.list) {
        if (is_open(suspects, *step) && chosen.list.count < NEIGHBOUR_LIMIT)
            add(suspects, &chosen, *step);
    }
    for (uint32_t i = 0; i < past.list.count; i++) {
        add_causes(suspects, &past, past.list.items[i]);
    }
    add_sample(suspects, &chosen, &past.list, false, PROBE_LIMIT - chosen.list.count);
    add_sample(suspects, &chosen, &past.list, true, PROBE_LIMIT - chosen.list.count);

    suspects->probes.count = 0;
    VECTOR_FOR_EACH(const uint32_t, step, &chosen.list)
        VECTOR_PUSH(suspects->job, &suspects->probes,
                    (struct probe){*step, .turns = turns_for(suspects, *step, chosen.list.count)});
}
