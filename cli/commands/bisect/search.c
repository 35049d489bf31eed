/* The order in which things are tried. A trial that has stopped the search counts as failed, so
 * these functions run to their ends without asking. */
#include "cli/commands/bisect/bisect.h"

/* If more shaders than this need the cure, the rule applies to all the program's shaders. */
enum { MOST_SHADERS = 8 };

static const char *give_up(struct bisect *bisect, const char *why)
{
    if (!bisect->stopped)
        cli_error("%s", why);
    bisect->stopped = true;
    return NULL;
}

/* Narrows the names of a trial that succeeds, starting from `fewer`, which very likely does too. */
static bool narrow_names(struct bisect *bisect, struct trial *trial, struct strings fewer)
{
    struct trial narrower = {trial->skips, fewer};

    if (!bisect_narrow(bisect, &narrower, &narrower.names, SIZE_MAX))
        return false;
    *trial = narrower;
    return true;
}

/* --- Does a pass or a rule cause the fault? --- */

static bool find_harmful_passes(struct bisect *bisect, struct dumped_shaders before,
                                struct trial *trial)
{
    struct pass_set changed = dumped_shaders_passes(before), all = candidates_asked_for(bisect);

    if (pass_set_is_empty(&changed))
        return false;
    /* A crash hides the later shaders, and so the passes that would have changed them. */
    pass_set_add_all(&all, &changed);
    *trial = (struct trial){true, candidates_of_set(bisect->arena, &all)};
    if (!runs_succeed(bisect, trial))
        return false;
    if (!narrow_names(bisect, trial, candidates_of_set(bisect->arena, &changed)))
        narrow_names(bisect, trial, trial->names);
    return true;
}

static bool find_harmful_rules(struct bisect *bisect, struct dumped_shaders before,
                               struct trial *trial)
{
    struct pass_set changed = dumped_shaders_passes(before);

    *trial = (struct trial){true, candidates_other_actions(bisect, before)};
    if (!trial->names.count)
        return false;
    struct strings passes = candidates_of_set(bisect->arena, &changed);
    for (size_t i = 0; i < passes.count; i++)
        strings_add(bisect->arena, &trial->names, passes.items[i]);
    if (!runs_succeed(bisect, trial))
        return false;
    narrow_names(bisect, trial, trial->names);
    return true;
}

/* --- Is there a cure? --- */

static struct trial group_trial(struct bisect *bisect, const char *group)
{
    return (struct trial){.names = strings_of(bisect->arena, group)};
}

/* Those of a group's passes that changed a shader; no other can be the cure. */
static struct strings members_that_changed(struct bisect *bisect, const char *group)
{
    struct trial trial = group_trial(bisect, group);
    struct pass_set changed =
        dumped_shaders_passes(dumped_shaders_of(bisect, runs_try(bisect, &trial)));

    return candidates_in_group(bisect->arena, group, &changed);
}

static bool find_in_group(struct bisect *bisect, const char *group, struct trial *trial)
{
    *trial = group_trial(bisect, group);
    if (!runs_succeed(bisect, trial))
        return false;
    if (narrow_names(bisect, trial, members_that_changed(bisect, group)))
        return true;
    give_up(bisect, "the program succeeded with a group, but not with those of its passes that "
                    "changed a shader; if the fault comes and goes, use --repeat");
    return false;
}

static bool find_safe_passes(struct bisect *bisect, struct dumped_shaders before,
                             struct trial *trial)
{
    (void)before;
    if (find_in_group(bisect, "safe", trial))
        return true;

    /* A program that compares bits fails under a precise pass, whatever the others cure. */
    struct strings members = members_that_changed(bisect, "safe");
    size_t exact = 0;
    for (size_t i = 0; i < members.count; i++)
        exact += pass_registry[cli_find_pass(members.items[i])]->class == PASS_EXACT;
    return exact && exact < members.count && find_in_group(bisect, "exact", trial);
}

/* The cures that need no knowledge of the fault. They take a few runs together, where the passes
 * below take one each. */
static bool find_instructions(struct bisect *bisect, struct dumped_shaders before,
                              struct trial *trial)
{
    for (const struct instruction_lists *list = instructions_to_try(bisect, before); list;
         list = list->next) {
        *trial = (struct trial){.names = list->items};
        if (runs_succeed(bisect, trial)) {
            narrow_names(bisect, trial, trial->names);
            return true;
        }
    }
    return false;
}

static bool find_one_of(struct bisect *bisect, struct strings items, struct trial *trial)
{
    for (size_t i = 0; i < items.count; i++) {
        *trial = (struct trial){.names = strings_of(bisect->arena, items.items[i])};
        if (runs_succeed(bisect, trial))
            return true;
    }
    return false;
}

static bool find_other_pass(struct bisect *bisect, struct dumped_shaders before,
                            struct trial *trial)
{
    return find_one_of(bisect, candidates_beyond_safe(bisect, before), trial);
}

/* Tries the passes of `safe` one at a time, since one may have undone another's cure. */
static bool find_safe_pass_alone(struct bisect *bisect, struct dumped_shaders before,
                                 struct trial *trial)
{
    struct strings members = members_that_changed(bisect, "safe");

    (void)before;
    return members.count > 1 && find_one_of(bisect, members, trial);
}

static bool find_optimiser_flags(struct bisect *bisect, struct dumped_shaders before,
                                 struct trial *trial)
{
    const char *recipes[] = {"spirv-opt=-O", "spirv-opt=-Os"};

    (void)before;
    return find_one_of(bisect, (struct strings){recipes, COUNT_OF(recipes)}, trial);
}

/* --- Which shaders? --- */

/* The passes that a trial names. False if it also names rules. */
static bool passes_of(const struct trial *trial, struct pass_set *passes)
{
    bool only_passes = true;

    for (size_t i = 0; i < trial->names.count; i++) {
        int index = cli_find_pass(trial->names.items[i]);

        if (index >= 0)
            pass_set_add(passes, (unsigned)index);
        only_passes &= index >= 0;
    }
    return only_passes;
}

static bool changes_interfaces(const struct pass_set *passes)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(passes, i) && pass_registry[i]->changes_interface)
            return true;
    }
    return false;
}

static void narrow_shaders(struct bisect *bisect, struct trial *trial, struct dumped_shaders before,
                           struct dumped_shaders after)
{
    struct pass_set passes = {0};
    bool only_passes = passes_of(trial, &passes);
    struct trial narrower = *trial;

    /* No selector narrows what a rule does to the whole device. */
    if (changes_interfaces(&passes) || trial_skips_device_actions(trial, &bisect->database))
        return;
    for (size_t i = 0; i < after.count; i++) {
        const struct dumped_shader *seen = &after.items[i];
        /* The run in which the passes ran shows which shaders they leave alone. */
        const struct dumped_shader *with =
            dumped_shaders_find(trial->skips ? before : after, seen->hash);

        if (!with || !only_passes || pass_set_overlaps(&with->passes, &passes))
            strings_add(bisect->arena, &narrower.shaders, seen->hash_text);
    }
    if (bisect_narrow(bisect, &narrower, &narrower.shaders, MOST_SHADERS))
        *trial = narrower;
    else
        bisect_say(bisect, "no %d shaders or fewer are enough, so the rule is for all",
                   MOST_SHADERS);
}

/* --- The search --- */

static bool (*const strategies[])(struct bisect *, struct dumped_shaders before, struct trial *) = {
    find_harmful_passes, find_harmful_rules,   find_safe_passes,     find_instructions,
    find_other_pass,     find_safe_pass_alone, find_optimiser_flags,
};

const char *bisect_search(struct bisect *bisect)
{
    const struct run *first = runs_try(bisect, &(struct trial){0});
    struct dumped_shaders before = dumped_shaders_of(bisect, first);
    struct trial trial;

    if (first && first->answer == ANSWER_GOOD)
        return give_up(bisect, "the program succeeds as things are, so there is nothing to find");
    if (!before.count)
        return give_up(bisect,
                       "the program failed before any shader reached the layer; if it does "
                       "create shaders, 'shadermend doctor' says why the layer is not loaded");

    for (size_t i = 0; i < COUNT_OF(strategies) && !bisect->stopped; i++) {
        if (!strategies[i](bisect, before, &trial))
            continue;
        struct dumped_shaders after = dumped_shaders_of(bisect, runs_try(bisect, &trial));

        bisect_say(bisect, "the program succeeds %s", trial_phrase(bisect->arena, &trial));
        narrow_shaders(bisect, &trial, before, after);
        return bisect->stopped ? NULL : bisect_conclude(bisect, &trial, after);
    }
    return give_up(bisect, "no pass makes the program succeed, and neither does leaving one out. "
                           "To have each shader checked against the specification, run "
                           "'shadermend run --dump dump -- PROGRAM' and then "
                           "'shadermend audit dump -o found'");
}
