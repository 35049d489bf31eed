/* Chooses the passes and rules to try. Each run may be a launch of a game, so those that cannot
 * change any dumped shader are left out. */
#include "cli/commands/bisect/bisect.h"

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
            strings_add(arena, &items, cure_item(arena, member->index, member->value.text));
    }
    job_free(&job);
    return items;
}

/* --- What may be the culprit --- */

/* A session's database holds the trial in hand, which must not change the course of the search. */
static bool is_on(const struct bisect *bisect, const struct rule *rule)
{
    const struct rule *state = database_find(&bisect->database, BISECT_STATE_ID);
    const char *switched_in = rule->switched_at.file;

    return rule->enabled && !(state && switched_in && !strcmp(switched_in, state->place.file));
}

static bool may_apply(const struct bisect *bisect, const struct rule *rule)
{
    return is_on(bisect, rule) && strcmp(rule->id, BISECT_TRIAL_ID) != 0 &&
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
        for (uint32_t i = 0; may_apply(bisect, *rule) && i < (*rule)->passes.count; i++)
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
           compiler_options_any_given(&rule->compiler) ||
           subgroup_options_any_given(&rule->subgroups);
}

struct strings candidates_other_actions(const struct bisect *bisect, struct dumped_shaders seen)
{
    struct pass_set changed = dumped_shaders_passes(seen), emulating = emulation_passes();
    struct strings ids = {0};

    VECTOR_FOR_EACH(const struct rule *const, rule, &bisect->database.rules) {
        if (may_apply(bisect, *rule) &&
            has_other_actions(*rule, pass_set_overlaps(&changed, &emulating)))
            strings_add(bisect->arena, &ids, (*rule)->id);
    }
    return ids;
}

/* --- What may be the cure --- */

static void add_applying(const struct bisect *bisect, const struct database *database,
                         const struct run_identity *identity, struct strings among,
                         struct strings *applying)
{
    struct settings settings;
    struct plan *plan = run_identity_plan(bisect, identity, database, &settings);

    for (size_t i = 0; plan && i < among.count; i++) {
        if (plan_rule_applies(&plan->rules[database_find(database, among.items[i])->index]))
            strings_add_once(bisect->arena, applying, among.items[i]);
    }
    plan_free(plan);
}

struct strings candidates_switched_off(const struct bisect *bisect, struct dumped_shaders seen)
{
    struct trial all = {.switches = true};
    struct database switched = {0};
    struct strings ids = {0};

    VECTOR_FOR_EACH(const struct rule *const, rule, &bisect->database.rules) {
        if (!is_on(bisect, *rule) && match_names_program((*rule)->match))
            strings_add(bisect->arena, &all.names, (*rule)->id);
    }
    /* Only a plan in which they are on shows whether a skip would still stop them. */
    if (database_add_database(&switched, &bisect->database) &&
        database_add_text(&switched, BISECT_TRIAL_ID,
                          trial_file(bisect->arena, &all, NULL, NULL))) {
        /* A run may hold several programs, such as a launcher and its game. */
        for (size_t i = 0; i < seen.count; i++) {
            if (!i || seen.items[i].identity != seen.items[i - 1].identity)
                add_applying(bisect, &switched, seen.items[i].identity, all.names, &ids);
        }
    }
    database_free(&switched);
    return ids;
}

struct strings candidates_beyond_safe(const struct bisect *bisect, struct dumped_shaders seen)
{
    struct cure *cures = cures_list(bisect->arena, CURES_BEYOND_SAFE);

    for (size_t i = 0; i < seen.count; i++) {
        struct arena scratch = {0};
        struct shader shader = dumped_shaders_read(bisect, &seen.items[i], &scratch);

        cures_test_on(cures, (struct code){shader.words, shader.size});
        arena_free(&scratch);
    }
    return cures_that_change(bisect->arena, cures);
}
