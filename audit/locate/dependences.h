/* Which steps have led to which, in one run of the reference. */
#ifndef AUDIT_LOCATE_DEPENDENCES_H
#define AUDIT_LOCATE_DEPENDENCES_H

#include "audit/inputs/input.h"

typedef VECTOR(uint32_t) step_list;

struct dependence {
    uint32_t turns; /* that it has run, at most, in one lane; 0 if it never has */
    uint32_t last_time;

    step_list producers; /* that have computed what it took, however far that has been carried */
    step_list carriers;  /* loads, stores and their like that have handled what it computed */
    step_list branches;  /* the last before it */
};

struct dependences {
    const struct executable *exe;
    struct dependence *of; /* by step */

    struct map edges, steps_by_id;
    uint32_t *last_branches; /* by lane */
};

/* For a run that is about to begin. The dependences will be in its job. */
struct observer dependences_observer(struct dependences *dependences, const struct executable *exe);

/* The step that defines an id, if it has run; else 0. */
static inline uint32_t dependences_step_of(const struct dependences *dependences, ir_id id)
{
    return (uint32_t)map_get(&dependences->steps_by_id, id).number;
}

#endif
