/* Turns the smallest trial that succeeds into a rule that can be kept and shared. */
#include "base/glob.h"
#include "cli/commands/bisect/bisect.h"

/* The devices and programs in which the shaders that matter were seen. */
struct scope {
    const struct run_identity *first;
    struct strings drivers, applications, executables;
    bool lacks_driver, lacks_application, lacks_executable;
};

static void add_literal(struct arena *arena, struct strings *globs, const char *name, bool *lacks)
{
    struct text glob = {.arena = arena};

    /* The index has U+FFFD where a name is not UTF-8, and no rule can spell such a name. */
    if (!name || strstr(name, "\xEF\xBF\xBD")) {
        *lacks = true;
        return;
    }
    glob_quote(&glob, name);
    strings_add_once(arena, globs, cli_string(&glob));
}

static struct scope scope_of(struct arena *arena, const struct trial *trial,
                             struct dumped_shaders seen)
{
    static const struct run_identity unknown;
    struct scope scope = {&unknown};

    for (size_t i = 0; i < seen.count; i++) {
        const struct run_identity *identity = seen.items[i].identity;

        if (trial->shaders.count && !strings_has(trial->shaders, seen.items[i].hash_text))
            continue;
        scope.first = scope.first == &unknown ? identity : scope.first;
        add_literal(arena, &scope.drivers, identity->driver, &scope.lacks_driver);
        add_literal(arena, &scope.applications, identity->application, &scope.lacks_application);
        add_literal(arena, &scope.executables, identity->executable, &scope.lacks_executable);
    }
    return scope;
}

/* `selector` takes the place of the hashes, unless it is empty. */
static struct trial scoped(const struct trial *least, const struct scope *scope,
                           struct match_keys selector)
{
    struct trial rule = {least->skips, least->names,
                         selector.count ? (struct strings){0} : least->shaders};

    if (!scope->lacks_driver)
        match_keys_add(&rule.keys, MATCH_DRIVER, scope->drivers);
    /* A hash names its shader in any program. An application's name also holds in the process that
     * compiles a game's shaders ahead of time, and an executable's does not. */
    if (!rule.shaders.count && !scope->lacks_application)
        match_keys_add(&rule.keys, MATCH_APPLICATION, scope->applications);
    else if (!rule.shaders.count && !scope->lacks_executable)
        match_keys_add(&rule.keys, MATCH_EXECUTABLE, scope->executables);
    for (size_t i = 0; i < selector.count; i++)
        match_keys_add(&rule.keys, selector.items[i].key, selector.items[i].values);
    return rule;
}

/* --- The rule's id and `why` --- */

static const char *program_name(const struct run_identity *identity)
{
    return identity->application  ? identity->application
           : identity->executable ? identity->executable
                                  : "the program";
}

static void append_slug(struct text *id, const char *words)
{
    for (; *words; words++) {
        char c = text_lower(*words);

        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'))
            text_append(id, &c, 1);
        else if (id->length && id->bytes[id->length - 1] != '-')
            text_append(id, "-", 1);
    }
}

/* The id ends in a hash, so that two results for one program do not replace each other. */
static const char *id_for(struct arena *arena, const struct trial *least, const struct scope *scope)
{
    struct text id = {.arena = arena};

    append_slug(&id, cli_format(arena, "%.40s %s %.60s %.8s", program_name(scope->first),
                                least->skips ? "without" : "with", least->names.items[0],
                                least->shaders.count ? least->shaders.items[0] : "everywhere"));
    return cli_string(&id);
}

/* The ids of the rules that ask for a pass which the trial skips. */
static struct strings rules_to_blame(const struct bisect *bisect, const struct trial *least,
                                     const struct run_identity *identity)
{
    struct settings settings;
    struct plan *plan = run_identity_plan(bisect, identity, &bisect->database, &settings);
    struct strings ids = {0};

    for (uint32_t i = 0; plan && i < plan->rule_count; i++) {
        const struct rule *rule = plan->rules[i].rule;

        for (uint32_t k = 0; plan_rule_applies(&plan->rules[i]) && k < rule->passes.count; k++) {
            if (strings_has(least->names, pass_registry[rule->passes.items[k].index]->name))
                strings_add_once(bisect->arena, &ids, rule->id);
        }
    }
    plan_free(plan);
    return ids;
}

static const char *why_for(const struct bisect *bisect, const struct trial *least,
                           const struct run_identity *identity)
{
    struct arena *arena = bisect->arena;
    struct strings blamed =
        least->skips ? rules_to_blame(bisect, least, identity) : (struct strings){0};
    struct text why = {.arena = arena};

    text_format(&why, "On %s %s, %s fails unless %s %s",
                identity->driver ? identity->driver : "driver",
                identity->driver_version ? identity->driver_version : "unknown",
                program_name(identity), strings_phrase(arena, least->names),
                least->skips ? (least->names.count > 1 ? "are left out" : "is left out")
                             : (least->names.count > 1 ? "run" : "runs"));
    if (least->shaders.count)
        text_format(&why, " %s the shader%s %s", least->skips ? "for" : "on",
                    least->shaders.count > 1 ? "s" : "", strings_phrase(arena, least->shaders));
    if (blamed.count)
        text_format(&why, ". That comes from the rule%s %s", blamed.count > 1 ? "s" : "",
                    strings_phrase(arena, blamed));
    text_format(&why, ". Found by shadermend bisect.");
    return cli_string(&why);
}

static void warn_if_altering(const struct bisect *bisect, const struct pass *pass)
{
    if (pass->class == PASS_ALTERING)
        bisect_say(bisect, "%s changes what a shader means; look at the result before you ship it",
                   pass->name);
}

static void say_caveats(const struct bisect *bisect, const struct trial *least, const char *id)
{
    for (size_t i = 0; !least->skips && i < least->names.count; i++) {
        int index = cli_find_pass(least->names.items[i]);

        if (index >= 0)
            warn_if_altering(bisect, pass_registry[index]);
    }
    if (bisect->call->settings->values[SETTING_ONLY])
        bisect_say(bisect, "while %s is set, it must name %s too",
                   setting_table[SETTING_ONLY].variable, id);
}

/* --- The check --- */

static void check_fault_is_back(struct bisect *bisect)
{
    bisect_say(bisect, "two checks are left: the fault must be back, and the rule must cure it");
    runs_insist(bisect, &(struct trial){0});
}

static bool is_bound(const struct trial *rule)
{
    return rule->keys.count || rule->shaders.count;
}

/* Whether a form of the finished rule cures, by an answer of its own. */
static bool cures(struct bisect *bisect, const struct trial *rule, const struct trial *least)
{
    if (!is_bound(rule))
        return false;
    if (run_is(runs_insist(bisect, rule), ANSWER_GOOD))
        return true;
    /* It should do what `least` does, so one of the two answers is likely to be wrong. */
    runs_insist(bisect, least);
    return run_is(runs_insist(bisect, rule), ANSWER_GOOD);
}

static struct trial on_every_shader(struct arena *arena, struct trial least,
                                    struct dumped_shaders seen)
{
    for (size_t i = 0; i < seen.count; i++)
        strings_add(arena, &least.shaders, seen.items[i].hash_text);
    return least;
}

void bisect_conclude(struct bisect *bisect, const struct trial *least, struct dumped_shaders seen)
{
    struct arena *arena = bisect->arena;
    struct scope scope = scope_of(arena, least, seen);
    /* A live program lists only the shaders that it binds, but a selector must spare the others. */
    struct match_keys selector =
        least->shaders.count ? selector_for(bisect, least, dumped_shaders_of_all_runs(bisect))
                             : (struct match_keys){0};
    /* The most durable first. */
    const struct trial forms[] = {
        scoped(least, &scope, selector),
        selector.count ? scoped(least, &scope, (struct match_keys){0}) : (struct trial){0},
        least->shaders.count ? *least : on_every_shader(arena, *least, seen),
    };
    size_t form = 0;

    check_fault_is_back(bisect);
    while (form < COUNT_OF(forms) && !cures(bisect, &forms[form], least))
        form++;
    if (form == COUNT_OF(forms))
        bisect_fail(bisect,
                    "the answers contradict each other: the program succeeds %s, but not once "
                    "the rule has a match, so no rule is printed",
                    trial_phrase(arena, least));
    if (bisect->stopped)
        return;

    const char *id = id_for(arena, least, &scope), *why = why_for(bisect, least, scope.first);
    bisect_say(bisect, "done after %u runs. %s", bisect->last_run->number, why);
    say_caveats(bisect, least, id);
    bisect->result.rule_file = trial_file(arena, &forms[form], id, why);
    bisect->result.file_name = id;
}

static void describe_switched(const struct bisect *bisect, const struct rule *rule)
{
    if (rule->why)
        bisect_say(bisect, "%s: %s", rule->id, rule->why);
    VECTOR_FOR_EACH(const struct pass_choice, choice, &rule->passes)
        warn_if_altering(bisect, pass_registry[choice->index]);
    if (!rule->built_in)
        bisect_say(bisect, "the result must be read after %s, which holds %s", rule->place.file,
                   rule->id);
}

void bisect_conclude_switches(struct bisect *bisect, const struct trial *switches)
{
    struct text name = {.arena = bisect->arena};

    check_fault_is_back(bisect);
    runs_insist(bisect, switches);
    if (bisect->stopped)
        return;

    bisect_say(bisect, "done after %u runs", bisect->last_run->number);
    for (size_t i = 0; i < switches->names.count; i++)
        describe_switched(bisect, database_find(&bisect->database, switches->names.items[i]));
    /* A switch must come after its rule, and the tilde sorts after letters. */
    text_format(&name, "~");
    append_slug(&name, cli_format(bisect->arena, "with %.100s", switches->names.items[0]));
    bisect->result.rule_file = trial_file(bisect->arena, switches, NULL, NULL);
    bisect->result.file_name = cli_string(&name);
}
