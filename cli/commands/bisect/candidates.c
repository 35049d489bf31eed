/* Chooses the passes and rules to try. Each run may be a launch of a game, so those that cannot
 * change any dumped shader are left out. */
#include "cli/commands/bisect/bisect.h"
#include "ir/module.h"

static const char *item_for(struct arena *arena, unsigned index, const char *value)
{
    const char *name = pass_registry[index]->name;
    return value ? cli_format(arena, "%s=%s", name, value) : name;
}

struct strings candidates_of_set(struct arena *arena, const struct pass_set *passes)
{
    struct strings names = {0};

    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(passes, i))
            strings_add(arena, &names, pass_registry[i]->name);
    }
    return names;
}

struct expansion {
    const char *group;
    pass_choices members;
};

static void expand(struct job *job, void *data)
{
    struct expansion *expansion = data;
    pass_choices_add(job, &expansion->members, expansion->group);
}

struct strings candidates_in_group(struct arena *arena, const char *group,
                                   const struct pass_set *among)
{
    struct expansion expansion = {group};
    struct strings items = {0};
    struct job job = {0};

    job_run(&job, expand, &expansion);
    VECTOR_FOR_EACH(const struct pass_choice, member, &expansion.members) {
        if (pass_set_has(among, member->index))
            strings_add(arena, &items, item_for(arena, member->index, member->value.text));
    }
    job_free(&job);
    return items;
}

/* --- What may be the culprit --- */

static bool may_apply(const struct rule *rule)
{
    return rule->enabled && strcmp(rule->id, BISECT_TRIAL_ID) != 0 &&
           strcmp(rule->id, BISECT_STATE_ID) != 0;
}

static struct pass_set emulation_passes(void)
{
    struct pass_set passes = {0};

    for (unsigned i = 0; i < EMULATION_COUNT; i++)
        pass_set_add(&passes, (unsigned)pass_find(emulations[i].pass));
    return passes;
}

struct pass_set candidates_asked_for(const struct bisect *bisect)
{
    struct settings quiet = *bisect->call->settings;
    struct pass_set passes = {0};

    VECTOR_FOR_EACH(const struct rule *const, rule, &bisect->database.rules) {
        for (uint32_t i = 0; may_apply(*rule) && i < (*rule)->passes.count; i++)
            pass_set_add(&passes, (*rule)->passes.items[i].index);
    }
    quiet.log.level = LOG_OFF;
    struct plan *settings_alone = plan_make(&(struct database){0}, &quiet, NULL, NULL);
    if (settings_alone)
        pass_set_add_all(&passes, &settings_alone->passes);
    plan_free(settings_alone);
    return passes;
}

static bool has_other_actions(const struct rule *rule, bool emulation_was_seen)
{
    /* The built-in `emulate` rule applies to most devices, but few programs use the feature. */
    bool emulates =
        !feature_set_is_empty(&rule->emulate) && (emulation_was_seen || !rule->built_in);

    return emulates || rule->replacements.count || rule->polyfills.count ||
           rule->hide_extensions.count || !feature_set_is_empty(&rule->hide_features) ||
           compiler_options_any_given(&rule->compiler);
}

struct strings candidates_other_actions(const struct bisect *bisect, struct dumped_shaders seen)
{
    struct pass_set changed = dumped_shaders_passes(seen), emulating = emulation_passes();
    struct strings ids = {0};

    VECTOR_FOR_EACH(const struct rule *const, rule, &bisect->database.rules) {
        if (may_apply(*rule) && has_other_actions(*rule, pass_set_overlaps(&changed, &emulating)))
            strings_add(bisect->arena, &ids, (*rule)->id);
    }
    return ids;
}

/* --- What may be the cure --- */

struct candidate {
    const char *item; /* "name" or "name=value" */
    unsigned index;
    struct pass_value value;
    struct ir_watch watch;
    bool changes; /* one of the shaders */
    struct candidate *next;
};

static struct candidate **add_candidate(struct arena *arena, struct candidate **end, unsigned index,
                                        const char *value)
{
    struct candidate *candidate = cli_allocate(arena, 1, sizeof *candidate);
    const struct pass *pass = pass_registry[index];
    struct pass_set alone = {0};
    char why[256];

    /* A pass that needs a free-form parameter is not tried, since its value cannot be guessed. */
    if (!pass_parse_value(pass, value, &candidate->value, why, sizeof why))
        return end;
    candidate->item = item_for(arena, index, value);
    candidate->index = index;
    pass_set_add(&alone, index);
    pass_watch_triggers(&candidate->watch, &alone);
    *end = candidate;
    return &candidate->next;
}

static struct candidate **add_pass(struct arena *arena, struct candidate **end, unsigned index)
{
    const struct pass *pass = pass_registry[index];
    const struct pass_parameter *parameter = &pass->parameter;
    struct pass_value usual = {0};
    char why[256];

    if (!pass_is_safe(pass) || parameter->in_safe)
        end = add_candidate(arena, end, index, NULL);
    if (parameter->fallback)
        pass_parse_value(pass, NULL, &usual, why, sizeof why);
    for (unsigned i = 0; i < pass_choice_count(parameter); i++) {
        if (!(usual.number >> i & 1))
            end = add_candidate(arena, end, index, parameter->choices[i]);
    }
    return end;
}

struct test {
    struct candidate *candidate;
    struct shader shader;
};

static void run_test(struct job *job, void *data)
{
    const struct test *test = data;
    struct candidate *candidate = test->candidate;
    struct pass_value *values = JOB_NEW_ARRAY(job, struct pass_value, PASS_LIMIT);
    struct pass_request request = {.values = values, .device = &pass_offline_device};
    struct pass_outcome *outcome = JOB_NEW(job, struct pass_outcome);

    values[candidate->index] = candidate->value;
    pass_set_add(&request.passes, candidate->index);
    pass_walk(ir_lift(job, test->shader.words, test->shader.size), &request, outcome);
    candidate->changes = !pass_set_is_empty(&outcome->changed);
}

static void test_on(const struct bisect *bisect, struct candidate *candidates,
                    const struct dumped_shader *dumped)
{
    struct arena scratch = {0};
    struct shader shader = dumped_shaders_read(bisect, dumped, &scratch);

    for (struct candidate *candidate = candidates; candidate; candidate = candidate->next) {
        struct job job = {0};

        /* If the dumped shader cannot be read as SPIR-V, any pass may change it. */
        candidate->changes |= !shader.words;
        if (!candidate->changes && ir_scan(&candidate->watch, shader.words, shader.size))
            job_run(&job, run_test, &(struct test){candidate, shader});
        job_free(&job);
    }
    arena_free(&scratch);
}

struct strings candidates_beyond_safe(const struct bisect *bisect, struct dumped_shaders seen)
{
    struct candidate *candidates = NULL, **end = &candidates;
    struct strings items = {0};

    for (enum pass_class kind = 0; kind < PASS_CLASS_COUNT; kind++) {
        for (unsigned i = 0; i < pass_count; i++) {
            const struct pass *pass = pass_registry[i];

            if (pass->class == kind && (pass->rewrite || pass->run))
                end = add_pass(bisect->arena, end, i);
        }
    }
    for (size_t i = 0; i < seen.count; i++)
        test_on(bisect, candidates, &seen.items[i]);
    for (const struct candidate *candidate = candidates; candidate; candidate = candidate->next) {
        if (candidate->changes)
            strings_add(bisect->arena, &items, candidate->item);
    }
    return items;
}
