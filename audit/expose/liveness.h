/* The steps on which an output may depend. */
#ifndef AUDIT_EXPOSE_LIVENESS_H
#define AUDIT_EXPOSE_LIVENESS_H

#include "audit/reference/reference.h"

/* What runs have shown of a step. All zeros is one that has not run. */
struct step_use {
    bool has_run;
    bool needs[3]; /* each of its first operands, which a constant beside it may shut out */
};

/* After a step has run. */
void step_use_note(struct step_use *use, const struct step *step, const struct lane *lane);

/* By step, as `uses` is, which may be NULL if all is needed. It runs in the executable's job, and
 * takes no notice of the order of loads and stores. */
const bool *liveness_of(const struct executable *exe, const struct step_use *uses);

#endif
