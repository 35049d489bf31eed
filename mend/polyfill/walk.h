/* Polyfills: a rule's WGSL, called in place of an instruction. */
#ifndef MEND_POLYFILL_WALK_H
#define MEND_POLYFILL_WALK_H

#include "config/plan/plan.h"

struct ir_module;

/* What happened, by the polyfills' indices. It holds after the job has failed too. */
struct polyfill_outcome {
    bool changed;
    uint32_t changes[PLAN_POLYFILL_LIMIT];    /* places that now call it */
    uint32_t refusals[PLAN_POLYFILL_LIMIT];   /* places that neither it nor another has taken */
    const char *reasons[PLAN_POLYFILL_LIMIT]; /* for the first of those */
    int running;                              /* the polyfill that failed the job, or -1 */
};

/* Inside the module's job. Of two that fit an instruction the later is taken, and NULL ones are
 * passed over. If the job fails while one is running, the caller can lift the module again and go
 * on without it. */
void polyfill_walk(struct ir_module *module, const struct polyfill *const *polyfills,
                   uint32_t count, const struct pass_device *device,
                   struct polyfill_outcome *outcome);

#endif
