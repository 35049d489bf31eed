/* The inside of a plan: what each rule that applies, and the settings, do to which shaders. */
#ifndef CONFIG_PLAN_ACTIONS_H
#define CONFIG_PLAN_ACTIONS_H

#include "config/rules/match.h"

typedef VECTOR(struct action *) action_list;

struct action {
    const struct rule *rule; /* NULL for the settings' own */
    uint32_t order;          /* a later action's parameter, option or replacement wins */

    /* It is taken for a shader if the selectors of `match` hold, and neither those of an exception
     * nor those of a skipper. */
    const struct match *match; /* NULL for every shader */
    VECTOR(const struct match *) exceptions;
    action_list skippers;

    pass_choices passes;
    struct pass_set skipped;
    bool skips;                              /* passes or rules, for the shaders that it selects */
    uint32_t first_polyfill, polyfill_count; /* of plan->polyfills */
    uint32_t first_replacement, replacement_count; /* of plan->replacements */
    enum replacement_key replacement_key;
    struct map replacements_by_hash;
    struct compiler_options compiler;
    struct subgroup_options subgroups;
};

struct actions {
    action_list all;

    /* `all` again in two parts, each in order, so that a thousand rules for single shaders cost
     * every other shader one look-up. */
    action_list general;
    struct map by_hash; /* to an action_list */

    action_list emulating;
    pass_choices mandatory;
};

/* Inside the plan's job: */

/* Sets plan->rules and plan->skipped. */
void plan_judge_rules(struct plan *plan);

/* The rules that an item of a `skip`, or of SETTING_ONLY, names. */
#define PLAN_FOR_EACH_NAMED(plan, entry, name)                                                     \
    for (struct plan_rule *entry = NULL; (entry = plan_next_named(plan, name, entry));)

struct plan_rule *plan_next_named(const struct plan *plan, const char *name,
                                  const struct plan_rule *previous);

/* Keeps a line for the log, which a job may not write to. */
#define PLAN_WARN(plan, ...)                                                                       \
    VECTOR_PUSH(&(plan)->job, &(plan)->warnings, job_format(&(plan)->job, __VA_ARGS__))

/* Outside the job, since it reads files: sets plan->fingerprint. */
void plan_take_fingerprint(struct plan *plan);

#endif
