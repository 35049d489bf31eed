/* Which steps to probe next. A step whose result is wrong has gone wrong itself if all that leads
 * straight to it is right, since the reference's intervals hold for any operands within theirs. */
#ifndef AUDIT_LOCATE_SUSPECTS_H
#define AUDIT_LOCATE_SUSPECTS_H

#include "audit/harness/harness.h"
#include "audit/locate/dependences.h"

struct suspects {
    struct job *job;
    const struct harness *harness;
    const struct dependences *dependences;
    bool *is_cleared; /* by step: a probe has found it right */

    VECTOR(struct probe) probes;
};

/* Probes for the targets, for what leads straight to them, and for steps all along their past. */
void suspects_choose(struct suspects *suspects, step_list targets);

/* Whether all that leads straight to a step is cleared. */
bool suspects_are_cleared_around(struct suspects *suspects, uint32_t step);

#endif
