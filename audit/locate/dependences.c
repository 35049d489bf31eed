#include "audit/locate/dependences.h"

#include "audit/reference/operations/operation.h"

enum edge_kind { EDGE_PRODUCER, EDGE_BRANCH };

static bool is_new_edge(struct job *job, struct dependences *dependences, uint32_t from,
                        uint32_t to, enum edge_kind kind)
{
    return to && to != from &&
           !map_at(job, &dependences->edges, (uint64_t)from << 32 | to << 1 | kind)->number++;
}

static void add_producers(struct dependences *dependences, const struct step *step,
                          const struct lane *lane, const struct operand *operand)
{
    struct job *job = lane->machine->job;
    const struct scalar *scalars = lane_slots(lane, operand);

    for (uint32_t k = 0; k < operand->type->count; k++) {
        uint32_t origin = scalars[k].cause ? 0 : scalars[k].origin;

        if (!is_new_edge(job, dependences, step->number, origin, EDGE_PRODUCER))
            continue;
        VECTOR_PUSH(job, &dependences->of[step->number].producers, origin);
        if (step->operation->traits & ACCESSES)
            VECTOR_PUSH(job, &dependences->of[origin].carriers, step->number);
    }
}

static void observe(void *data, const struct step *step, const struct lane *lane)
{
    struct dependences *dependences = data;
    struct job *job = lane->machine->job;

    if (!dependences->of) {
        dependences->last_branches = JOB_NEW_ARRAY(job, uint32_t, lane->machine->all.count);
        dependences->of = JOB_NEW_ARRAY(job, struct dependence, dependences->exe->steps.count);
    }

    struct dependence *own = &dependences->of[step->number];
    uint32_t *last_branch = &dependences->last_branches[lane->index];
    if (!own->turns && step->inst->result)
        map_at(job, &dependences->steps_by_id, step->inst->result)->number = step->number;
    own->turns += own->last_time != lane->machine->time;
    own->last_time = lane->machine->time;

    /* Of a move, only what it hands on counts, and not all that it picks from. */
    if (step->operation->traits & ACCESSES && step->result.type->kind != TYPE_POINTER &&
        step->inst->result) {
        add_producers(dependences, step, lane, &step->result);
    } else {
        for (uint32_t i = 0; i < step->operand_count; i++)
            add_producers(dependences, step, lane, &step->operands[i]);
    }
    if (is_new_edge(job, dependences, step->number, *last_branch, EDGE_BRANCH))
        VECTOR_PUSH(job, &own->branches, *last_branch);
    if (step->operation->traits & DECIDES && !step->inst->result)
        *last_branch = step->number;
}

struct observer dependences_observer(struct dependences *dependences, const struct executable *exe)
{
    *dependences = (struct dependences){exe};
    return (struct observer){observe, true, dependences};
}
