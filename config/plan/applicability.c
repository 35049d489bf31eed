/* Which rules apply, and why. */
#include "base/glob.h"
#include "base/parse.h"
#include "config/plan/actions.h"

struct plan_rule *plan_next_named(const struct plan *plan, const char *name,
                                  const struct plan_rule *previous)
{
    bool built_in = text_equal_ignoring_case(name, RULES_BUILT_IN);

    if (!built_in && !glob_has_wildcard(name)) {
        const struct rule *rule = previous ? NULL : database_find(plan->database, name);
        return rule ? &plan->rules[rule->index] : NULL;
    }
    for (uint32_t i = previous ? previous->rule->index + 1 : 0; i < plan->rule_count; i++) {
        const struct rule *rule = plan->rules[i].rule;
        if (built_in ? rule->built_in : glob_matches(name, rule->id))
            return &plan->rules[i];
    }
    return NULL;
}

static bool has_selectors(const struct plan *plan, const struct match *match)
{
    for (uint32_t i = 0; i < match->exception_count; i++) {
        if (match->exceptions[i].selector_count &&
            match_conditions(&match->exceptions[i], plan, NULL) != TRUTH_NO)
            return true;
    }
    return match->selector_count != 0;
}

static enum rule_status judge(const struct plan *plan, const struct rule *rule)
{
    static const enum rule_status statuses[] = {
        [TRUTH_NO] = RULE_MISMATCH,
        [TRUTH_UNKNOWN] = RULE_VERSION_UNKNOWN,
        [TRUTH_YES] = RULE_APPLIES,
    };
    enum rule_status status = statuses[match_plan(rule->match, plan, NULL)];

    /* A disabled rule that does not match is reported as a mismatch, so "switched off" means that
     * enabling it would make it apply. */
    return rule->enabled || status == RULE_MISMATCH ? status : RULE_DISABLED;
}

static void keep_only(struct plan *plan, const char *list)
{
    bool *named = JOB_NEW_ARRAY(&plan->job, bool, plan->rule_count);

    for (const char *name; (name = parse_next_item(&plan->job, &list, ','));) {
        if (!plan_next_named(plan, name, NULL) && !text_equal_ignoring_case(name, "none"))
            PLAN_WARN(plan, "%s: no rule is named \"%s\"",
                      settings_name(plan->settings, SETTING_ONLY), name);
        PLAN_FOR_EACH_NAMED(plan, entry, name)
            named[entry->rule->index] = true;
    }
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        if (!named[i] && plan_rule_applies(&plan->rules[i]))
            plan->rules[i].status = RULE_NOT_ONLY;
    }
}

static void skip_everywhere(struct plan *plan, const struct skip *skip, const struct plan_rule *by)
{
    pass_set_add_all(&plan->skipped, &skip->passes);
    VECTOR_FOR_EACH(const char *const, name, &skip->rules) {
        PLAN_FOR_EACH_NAMED(plan, entry, *name) {
            if (entry != by && plan_rule_applies(entry)) {
                entry->status = RULE_SKIPPED;
                entry->skipped_by = by;
            }
        }
    }
}

static void skip_as_set(struct plan *plan, const char *list)
{
    struct skip skip = {0};

    for (const char *name; (name = parse_next_item(&plan->job, &list, ','));)
        skip_add(&plan->job, &skip, name);
    VECTOR_FOR_EACH(const char *, name, &skip.rules) {
        if (!plan_next_named(plan, *name, NULL))
            PLAN_WARN(plan, "%s: no pass, group or rule is named \"%s\"",
                      settings_name(plan->settings, SETTING_SKIP), *name);
    }
    skip_everywhere(plan, &skip, NULL);
}

void plan_judge_rules(struct plan *plan)
{
    const char *const *settings = plan->settings->values;

    plan->rule_count = plan->database->rules.count;
    plan->rules = JOB_NEW_ARRAY(&plan->job, struct plan_rule, plan->rule_count);
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        const struct rule *rule = plan->database->rules.items[i];
        plan->rules[i] =
            (struct plan_rule){rule, judge(plan, rule), has_selectors(plan, rule->match)};
    }
    if (settings[SETTING_ONLY])
        keep_only(plan, settings[SETTING_ONLY]);
    skip_as_set(plan, settings[SETTING_SKIP]);

    /* Last rule first, so that a user's rule can skip an earlier rule before that one's own skips
     * take effect. */
    for (uint32_t i = plan->rule_count; i-- > 0;) {
        const struct plan_rule *entry = &plan->rules[i];

        if (plan_rule_applies(entry) && !entry->selects)
            skip_everywhere(plan, &entry->rule->skip, entry);
    }
}

static void explain_match(const struct plan *plan, const struct match *match, struct text *reason)
{
    match_plan(match, plan, reason);
    if (match->selector_count) {
        text_format(reason, "; for shaders whose ");
        match_describe_selectors(match, reason);
    }
    for (uint32_t i = 0; i < match->exception_count; i++) {
        const struct match *exception = &match->exceptions[i];

        if (exception->selector_count && match_conditions(exception, plan, NULL) != TRUTH_NO) {
            text_format(reason, "; not for shaders whose ");
            match_describe_selectors(exception, reason);
        }
    }
}

void plan_explain_rule(const struct plan *plan, const struct plan_rule *entry, struct text *reason)
{
    const struct rule *rule = entry->rule;

    switch (entry->status) {
    case RULE_APPLIES:
        explain_match(plan, rule->match, reason);
        break;
    case RULE_VERSION_UNKNOWN:
        explain_match(plan, rule->match, reason);
        text_format(reason,
                    "; without a driver version, only what keeps a shader's meaning applies");
        break;
    case RULE_MISMATCH:
        match_plan(rule->match, plan, reason);
        break;
    case RULE_DISABLED:
        text_format(reason, "it matches, but is switched off");
        if (rule->switched_at.file)
            text_format(reason, " at %s", place_text(rule->switched_at).string);
        break;
    case RULE_SKIPPED:
        text_format(reason, "it matches, but %s%s skips it", entry->skipped_by ? "the rule " : "",
                    entry->skipped_by ? entry->skipped_by->rule->id
                                      : settings_name(plan->settings, SETTING_SKIP));
        break;
    case RULE_NOT_ONLY:
        text_format(reason, "it matches, but %s does not name it",
                    settings_name(plan->settings, SETTING_ONLY));
        break;
    }
}
