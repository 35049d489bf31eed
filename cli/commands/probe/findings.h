/* What a probe has found, and its report. */
#ifndef CLI_COMMANDS_PROBE_FINDINGS_H
#define CLI_COMMANDS_PROBE_FINDINGS_H

#include "cli/commands/probe/faults.h"
#include "config/plan/plan.h"

enum finding_status {
    FINDING_ABSENT,
    FINDING_CURED,   /* present without the layer, and gone with the cure */
    FINDING_PRESENT, /* and no cure is known, or it does not help here */
    FINDING_UNTESTED,
    FINDING_STATUS_COUNT,
};

struct child_result {
    enum fault_result result;
    const char *observed; /* NULL if it was not run */
};

struct finding {
    const struct fault *fault;
    struct child_result plain, with_cure;
    enum finding_status status;
    const struct rule *rule; /* the one that applies the cure to this device, or NULL */
    bool needs_rule;
};

struct findings {
    const struct plan *plan;
    struct finding *items;
    size_t count;
};

/* Whether a cure makes the reproducer go wrong on a device that gets it right. */
static inline bool finding_cure_harms(const struct finding *finding)
{
    return finding->status == FINDING_ABSENT && finding->with_cure.result == FAULT_WRONG;
}

void findings_append_table(struct text *text, const struct findings *findings);
void findings_append_json(struct text *text, const struct findings *findings);

/* A rule file for the findings that need a rule. It may hold no rule. */
void findings_append_rules(struct text *text, const struct findings *findings);

#endif
