/* The order in which things are tried. A trial that has stopped the search counts as failed, so
 * these functions run to their ends without asking. */
#include "cli/commands/bisect/bisect.h"

/* If more shaders than this need the cure, the rule applies to all the program's shaders. */
enum { MOST_SHADERS = 8 };

struct search {
    struct bisect *bisect;
    struct dumped_shaders before; /* of the first run */
    struct trial trial;           /* what a strategy has found, if it returns true */
    struct strings tried_alone;
};

/* Narrows the names of a trial that succeeds, starting from `fewer`, which very likely does too. */
static bool narrow_names(struct search *search, struct strings fewer)
{
    struct trial narrower = search->trial;

    narrower.names = fewer;
    if (!bisect_narrow(search->bisect, &narrower, &narrower.names, SIZE_MAX))
        return false;
    search->trial = narrower;
    return true;
}

/* Tries the trial's names all at once, or in halves where that cannot be judged. */
static bool try_together(struct search *search, struct trial trial)
{
    struct strings names = trial.names;
    size_t half = names.count / 2;
    struct trial first = trial, second = trial;

    search->trial = trial;
    const struct run *run = names.count ? runs_try(search->bisect, &trial) : NULL;
    if (!run_is(run, ANSWER_SKIP) || !half)
        return run_is(run, ANSWER_GOOD);
    first.names = (struct strings){names.items, half};
    second.names = (struct strings){names.items + half, names.count - half};
    return try_together(search, first) || try_together(search, second);
}

static bool find_among(struct search *search, struct trial trial)
{
    if (!try_together(search, trial))
        return false;
    narrow_names(search, search->trial.names);
    return true;
}

/* --- Is a cure known for this program? --- */

static bool find_switched_off_rules(struct search *search)
{
    struct strings ids = candidates_switched_off(search->bisect, search->before);

    return find_among(search, (struct trial){.names = ids, .switches = true});
}

/* --- Does a pass or a rule cause the fault? --- */

static bool find_harmful_passes(struct search *search)
{
    struct arena *arena = search->bisect->arena;
    struct pass_set changed = dumped_shaders_passes(search->before);
    struct pass_set all = candidates_asked_for(search->bisect);

    if (pass_set_is_empty(&changed))
        return false;
    /* A crash hides the later shaders, and so the passes that would have changed them. */
    pass_set_add_all(&all, &changed);
    if (!try_together(search,
                      (struct trial){.skips = true, .names = candidates_of_set(arena, &all)}))
        return false;
    if (!narrow_names(search, candidates_of_set(arena, &changed)))
        narrow_names(search, search->trial.names);
    return true;
}

static bool find_harmful_rules(struct search *search)
{
    struct arena *arena = search->bisect->arena;
    struct pass_set changed = dumped_shaders_passes(search->before);
    struct strings names = candidates_other_actions(search->bisect, search->before);
    struct strings passes = candidates_of_set(arena, &changed);

    if (!names.count)
        return false;
    for (size_t i = 0; i < passes.count; i++)
        strings_add(arena, &names, passes.items[i]);
    return find_among(search, (struct trial){.skips = true, .names = names});
}

/* --- Is there a cure? --- */

static struct trial trial_of(struct bisect *bisect, const char *name)
{
    return (struct trial){.names = strings_of(bisect->arena, name)};
}

/* Those of a group's passes that changed a shader; no other can be the cure. */
static struct strings members_that_changed(struct bisect *bisect, const char *group)
{
    struct trial trial = trial_of(bisect, group);
    struct pass_set changed =
        dumped_shaders_passes(dumped_shaders_of(bisect, runs_try(bisect, &trial)));

    return candidates_in_group(bisect->arena, group, &changed);
}

static bool find_in_group(struct search *search, const char *group)
{
    struct bisect *bisect = search->bisect;

    search->trial = trial_of(bisect, group);
    const struct run *run = runs_try(bisect, &search->trial);
    if (run_is(run, ANSWER_SKIP))
        return find_among(search, (struct trial){.names = members_that_changed(bisect, group)});
    if (!run_is(run, ANSWER_GOOD))
        return false;
    if (narrow_names(search, members_that_changed(bisect, group)))
        return true;
    runs_insist(bisect, &search->trial);
    bisect_fail(bisect, "the program succeeded with a group, but not with those of its passes that "
                        "changed a shader; if the fault comes and goes, use --repeat");
    return false;
}

static bool find_safe_passes(struct search *search)
{
    if (find_in_group(search, "safe"))
        return true;

    /* A program that compares bits fails under a precise pass, whatever the others cure. */
    struct strings members = members_that_changed(search->bisect, "safe");
    size_t exact = 0;
    for (size_t i = 0; i < members.count; i++)
        exact += pass_registry[cli_find_pass(members.items[i])]->class == PASS_EXACT;
    return exact && exact < members.count && find_in_group(search, "exact");
}

/* The cures that need no knowledge of the fault. They take a few runs together, where the passes
 * below take one each. */
static bool find_instructions(struct search *search)
{
    for (const struct instruction_lists *list = instructions_to_try(search->bisect, search->before);
         list; list = list->next) {
        if (find_among(search, (struct trial){.names = list->items}))
            return true;
    }
    return false;
}

static bool find_one_of(struct search *search, struct strings items)
{
    for (size_t i = 0; i < items.count; i++) {
        search->trial = trial_of(search->bisect, items.items[i]);
        strings_add(search->bisect->arena, &search->tried_alone, items.items[i]);
        if (runs_succeed(search->bisect, &search->trial))
            return true;
    }
    return false;
}

static bool find_end_of_hang(struct search *search)
{
    struct bisect *bisect = search->bisect;

    return bisect->has_hung &&
           find_one_of(search, cures_for_hang(bisect->arena,
                                              candidates_beyond_safe(bisect, search->before)));
}

static bool find_other_pass(struct search *search)
{
    bisect_say(search->bisect, "the likely cures have failed, so each pass is now tried alone; "
                               "a search with --which would go straight to the shader");
    return find_one_of(search, candidates_beyond_safe(search->bisect, search->before));
}

/* Tries the passes of `safe` one at a time, since one may have undone another's cure. */
static bool find_safe_pass_alone(struct search *search)
{
    struct strings members = members_that_changed(search->bisect, "safe");

    return members.count > 1 && find_one_of(search, members);
}

static bool find_recompilation(struct search *search)
{
    const char *recipes[] = {"spirv-opt=-O", "spirv-opt=-Os", "glsl-roundtrip"};

    return find_one_of(search, (struct strings){recipes, COUNT_OF(recipes)});
}

/* One wrong `bad` may have hidden the cure. So each trial that stood for many is run again, and
 * those of single passes once more together. */
static bool find_on_second_look(struct search *search)
{
    struct bisect *bisect = search->bisect;
    struct strings together = {0};
    struct pass_set taken = {0};
    const struct run *last = bisect->runs;

    while (last->next && last->next->trial)
        last = last->next;
    bisect_say(bisect, "nothing has helped; the broadest trials get a second look");
    for (const struct run *run = bisect->runs; run != last;) {
        run = run->next;
        struct strings names = run->trial->names;
        bool was_alone = names.count == 1 && strings_has(search->tried_alone, names.items[0]);

        if (run->answer == ANSWER_BAD && names.count && !was_alone)
            runs_try_again(bisect, run->trial);
    }
    for (size_t i = 0; i < search->tried_alone.count; i++) {
        unsigned pass = (unsigned)cli_find_pass(search->tried_alone.items[i]);

        if (!pass_set_has(&taken, pass))
            strings_add(bisect->arena, &together, search->tried_alone.items[i]);
        pass_set_add(&taken, pass);
    }
    return find_among(search, (struct trial){.names = together});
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
    if (changes_interfaces(&passes) || trial_changes_device(trial, &bisect->database))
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
    else if (runs_try_again(bisect, trial))
        bisect_say(bisect, "no %d shaders or fewer are enough, so the rule is for all",
                   MOST_SHADERS);
}

/* --- The search --- */

static bool (*const strategies[])(struct search *search) = {
    find_switched_off_rules, find_harmful_passes, find_harmful_rules, find_safe_passes,
    find_end_of_hang,        find_instructions,   find_other_pass,    find_safe_pass_alone,
    find_recompilation,      find_on_second_look,
};

static bool find_cure(struct bisect *bisect, struct dumped_shaders before)
{
    struct search search = {bisect, before};

    for (size_t i = 0; i < COUNT_OF(strategies) && !bisect->stopped; i++) {
        if (!strategies[i](&search))
            continue;
        bisect_say(bisect, "the program succeeds %s", trial_phrase(bisect->arena, &search.trial));
        if (search.trial.switches) {
            bisect_conclude_switches(bisect, &search.trial);
            return true;
        }
        struct dumped_shaders after = dumped_shaders_of(bisect, runs_try(bisect, &search.trial));

        narrow_shaders(bisect, &search.trial, before, after);
        if (!bisect->stopped)
            bisect_conclude(bisect, &search.trial, after);
        return true;
    }
    return false;
}

static bool has_skips(const struct bisect *bisect)
{
    const struct run *run = bisect->runs;

    while (run && run->answer != ANSWER_SKIP)
        run = run->next;
    return run;
}

void bisect_search(struct bisect *bisect)
{
    bisect->result = (struct bisect_result){0};
    bisect->stopped = false;
    bisect->replaying = bisect->runs;
    for (struct run *run = bisect->runs; run; run = run->next)
        run->trial = NULL;

    const struct run *first = runs_insist(bisect, &(struct trial){0});
    struct dumped_shaders before = dumped_shaders_of(bisect, first);

    if (run_is(first, ANSWER_GOOD))
        bisect_fail(bisect, "the program succeeds as things are, so there is nothing to find");
    if (!before.count)
        bisect_fail(bisect, "the program failed before any shader reached the layer; if it does "
                            "create shaders, 'shadermend doctor' says why the layer is not loaded");
    if (bisect->stopped || (!bisect->which && find_cure(bisect, before)))
        return;

    if (!bisect->which)
        bisect_say(bisect, "no pass helps, so the search goes on for the shader with the glitch");
    bisect->result.shaders = bisect_which(bisect, before);
    if (!bisect->which)
        bisect_fail(bisect, "no pass makes the program succeed, and neither does leaving one out. "
                            "To have each shader checked against the specification, run "
                            "'shadermend run --dump dump -- PROGRAM' and then "
                            "'shadermend audit dump -o found'");
    else if (!bisect->result.shaders && has_skips(bisect))
        bisect_fail(bisect, "no shader was found, but the steps that were skipped may hide it");
    else if (!bisect->result.shaders)
        bisect_fail(bisect, "the glitch stays whichever shader is painted or blanked, so none that "
                            "the layer has seen draws it");
}
