/* One run with probes. */
#ifndef AUDIT_LOCATE_PROBING_H
#define AUDIT_LOCATE_PROBING_H

#include "audit/fault.h"

/* The first thing in the log that is not as the reference has it. */
struct sighting {
    uint32_t step; /* 0 if all is well */
    uint32_t invocation, turn;
    bool is_late; /* in a turn beyond those that the log keeps apart */
    struct symptom symptom;
    uint64_t time;
};

struct probing {
    bool has_run;
    bool outputs_differ; /* still; probes can hide a fault */
    struct sighting first;
};

/* It clears all the steps but the first sighting's: they were right until then. */
struct probing probing_run(const struct fault *fault, const struct probe *probes, uint32_t count,
                           bool is_indirect, bool *is_cleared);

#endif
