/* What a probe has found, and its report. */
#ifndef CLI_COMMANDS_PROBE_FINDINGS_H
#define CLI_COMMANDS_PROBE_FINDINGS_H

#include "config/plan/plan.h"

enum probe_status {
    PROBE_ABSENT,
    PROBE_CURED,   /* present without the layer, and gone with the cure */
    PROBE_PRESENT, /* and no cure is known, or it does not help here */
    PROBE_UNTESTED,
    PROBE_STATUS_COUNT,
};

/* For a built-in fault or a stored one. */
struct probe_result {
    const char *name, *summary;
    const char *cure; /* as an item of a rule's passes, or NULL */
    bool is_permitted;

    enum probe_status status;
    const char *expected, *observed, *observed_with_cure; /* each may be NULL */
    bool cure_harms;       /* it goes wrong with the cure, and right without */
    bool is_covered;       /* the user's rules and settings cure it */
    bool suits_one_shader; /* the cure, so that no rule is given for it */

    /* probe_results_add() sets these. */
    const struct rule *rule; /* the one that applies the cure to this device, or NULL */
    bool needs_rule;
    struct probe_result *next;
};

struct probe_results {
    const struct plan *plan;
    const char *output; /* the rule file that is to be written, or NULL */
    struct probe_result *first;
};

void probe_results_add(struct arena *arena, struct probe_results *results,
                       struct probe_result result);

void probe_results_append_table(struct text *text, const struct probe_results *results);
void probe_results_append_json(struct text *text, const struct probe_results *results);

/* A rule file for the results that need a rule. It may hold no rule. */
void probe_results_append_rules(struct text *text, const struct probe_results *results);

#define PROBE_FOR_EACH(result, results)                                                            \
    for (const struct probe_result *result = (results)->first; result; result = result->next)

#endif
