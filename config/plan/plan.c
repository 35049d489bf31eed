/* From the rules that apply, and the settings, to a plan's actions. */
#include "base/os.h"
#include "base/parse.h"
#include "base/path.h"
#include "config/plan/actions.h"

#include <stdlib.h>

/* --- Passes --- */

static const char *missing_feature(const struct feature_set *features, const struct pass *pass,
                                   const struct pass_value *value)
{
    for (unsigned i = 0; i < PASS_FEATURE_LIMIT; i++) {
        if (pass_needs_feature(pass, value, i) &&
            !feature_set_has_named(features, pass->features[i]))
            return pass->features[i];
    }
    return NULL;
}

/* False if the device cannot run the pass's output. */
static bool admit_pass(struct plan *plan, const struct pass_choice *choice)
{
    unsigned index = choice->index;
    const struct pass *pass = pass_registry[index];
    const char *missing =
        plan->has_device ? missing_feature(&plan->device.features, pass, &choice->value) : NULL;
    const char *lacking = missing ? "device" : "target";

    if (!missing && plan->target)
        missing = missing_feature(&plan->target->features, pass, &choice->value);
    if (missing && !pass_set_has(&plan->unsupported, index))
        PLAN_WARN(plan, "the pass %s is left out: the %s lacks %s", pass->name, lacking, missing);
    pass_set_add(missing ? &plan->unsupported : &plan->passes, index);
    pass_watch_value(&plan->watch, index, &choice->value);
    for (unsigned i = 0; !missing && i < PASS_FEATURE_LIMIT; i++) {
        if (pass_needs_feature(pass, &choice->value, i))
            feature_set_add(&plan->needed, vulkan_feature_require(&plan->job, pass->features[i]));
    }
    return !missing;
}

static void add_passes(struct plan *plan, struct action *action, const pass_choices *choices,
                       bool version_unknown)
{
    VECTOR_FOR_EACH(const struct pass_choice, choice, choices) {
        bool withheld = version_unknown && pass_registry[choice->index]->class == PASS_ALTERING;

        if (!withheld && !pass_set_has(&plan->skipped, choice->index) && admit_pass(plan, choice))
            VECTOR_PUSH(&plan->job, &action->passes, *choice);
    }
}

/* Both sides of an interface must agree, so no selector or skip narrows these passes. */
static void add_emulation_passes(struct plan *plan)
{
    pass_choices *choices = &plan->actions->mandatory;

    for (unsigned i = 0; i < EMULATION_COUNT; i++) {
        unsigned feature = vulkan_feature_require(&plan->job, emulations[i].feature);

        if (feature_set_has(&plan->hidden, feature))
            feature_set_remove(&plan->emulated, feature);
        if (feature_set_has(&plan->emulated, feature))
            pass_choices_add(&plan->job, choices, emulations[i].pass);
    }
    VECTOR_FOR_EACH(struct pass_choice, choice, choices) {
        pass_set_add(&plan->mandatory, choice->index);
        pass_set_add(&plan->passes, choice->index);
    }
}

/* --- The other actions --- */

static void add_polyfills(struct plan *plan, struct action *action)
{
    const struct rule *rule = action->rule;

    if (rule->polyfills.count > PLAN_POLYFILL_LIMIT - plan->polyfills.count) {
        PLAN_WARN(plan, "%s: the polyfills of \"%s\" are left out: at most %d can apply at once",
                  place_text(rule->place).string, rule->id, PLAN_POLYFILL_LIMIT);
        return;
    }
    action->first_polyfill = plan->polyfills.count;
    action->polyfill_count = rule->polyfills.count;
    VECTOR_FOR_EACH(const struct polyfill, polyfill, &rule->polyfills) {
        VECTOR_PUSH(&plan->job, &plan->polyfills, polyfill);
        ir_watch_op(&plan->watch, polyfill->op);
        if (polyfill->input)
            ir_watch_op(&plan->watch, IR_OP(CopyMemory));
    }
}

static void add_subgroups(struct plan *plan, struct action *action)
{
    const struct rule *rule = action->rule;
    const char *const features[] = {"subgroupSizeControl", "computeFullSubgroups"};
    size_t count = rule->subgroups.values[SUBGROUP_FULL] ? 2 : 1;

    for (size_t i = 0; plan->has_device && i < count; i++) {
        if (!feature_set_has_named(&plan->device.features, features[i])) {
            PLAN_WARN(plan, "the subgroups of \"%s\" are left out: the device lacks %s", rule->id,
                      features[i]);
            return;
        }
    }
    for (size_t i = 0; i < count; i++)
        feature_set_add(&plan->needed, vulkan_feature_require(&plan->job, features[i]));
    action->subgroups = rule->subgroups;
    VECTOR_PUSH(&plan->job, &plan->subgroup_rules, rule);
}

static void add_replacement(struct plan *plan, struct action *action,
                            const struct replacement *replacement)
{
    union map_value *slot = map_at(&plan->job, &action->replacements_by_hash, replacement->hash);
    const struct replacement *rival = slot->pointer;

    if (!rival || rival->format < replacement->format)
        slot->pointer = (void *)replacement;
    action->replacement_key = replacement->key;
    if (!action->replacement_count++)
        action->first_replacement = plan->replacements.count;
    VECTOR_PUSH(&plan->job, &plan->replacements, replacement);
}

/* Other files may lie in the folder: a dump's index.jsonl and HASH.mended.spv, for one. */
static void add_replacement_folder(struct plan *plan, struct action *action, const char *folder,
                                   const struct os_listing *listing)
{
    for (size_t i = 0; i < listing->count; i++) {
        const char *name = listing->names[i];
        struct replacement found = {0};

        if (!replacement_format_of(name, &found.format) ||
            !parse_hash(job_checked(&plan->job, path_stem(&plan->job.arena, name)), &found.hash))
            continue;
        found.path = job_checked(&plan->job, path_join(&plan->job.arena, folder, "%s", name));
        add_replacement(plan, action, job_copy(&plan->job, &found, 1, sizeof found));
    }
}

static struct action *new_action(struct plan *plan)
{
    struct action *action = JOB_NEW(&plan->job, struct action);

    action->order = plan->actions->all.count;
    VECTOR_PUSH(&plan->job, &plan->actions->all, action);
    return action;
}

static void add_selectors(struct plan *plan, struct action *action)
{
    const struct match *match = action->rule->match;

    action->match = match;
    plan->selects_workgroups |= match_has_key(match, MATCH_WORKGROUP_SIZE);
    for (uint32_t i = 0; i < match->exception_count; i++) {
        const struct match *exception = &match->exceptions[i];

        if (!exception->selector_count || match_conditions(exception, plan, NULL) == TRUTH_NO)
            continue;
        VECTOR_PUSH(&plan->job, &action->exceptions, exception);
        plan->selects_workgroups |= match_has_key(exception, MATCH_WORKGROUP_SIZE);
    }
    action->skipped = action->rule->skip.passes;

    const struct pass *one_sided = rule_one_sided_pass(action->rule);
    if (one_sided)
        PLAN_WARN(plan, RULE_ONE_SIDED_WARNING, place_text(action->rule->place).string,
                  action->rule->id, one_sided->name);
}

static struct action *add_rule(struct plan *plan, const struct plan_rule *entry)
{
    const struct rule *rule = entry->rule;
    struct action *action = new_action(plan);

    action->rule = rule;
    action->skips = rule->skip.rules.count || !pass_set_is_empty(&rule->skip.passes);
    if (entry->selects)
        add_selectors(plan, action);
    add_passes(plan, action, &rule->passes, entry->status == RULE_VERSION_UNKNOWN);
    if (entry->status == RULE_VERSION_UNKNOWN)
        return action;

    add_polyfills(plan, action);
    VECTOR_FOR_EACH(const struct replacement, replacement, &rule->replacements)
        add_replacement(plan, action, replacement);
    if (rule->roundtrip_cache)
        VECTOR_PUSH(&plan->job, &plan->replacement_folders, rule->roundtrip_cache);
    action->compiler = rule->compiler;
    if (subgroup_options_any_given(&rule->subgroups))
        add_subgroups(plan, action);
    if (!feature_set_is_empty(&rule->emulate))
        VECTOR_PUSH(&plan->job, &plan->actions->emulating, action);
    feature_set_add_all(&plan->emulated, &rule->emulate);
    feature_set_add_all(&plan->hidden, &rule->hide_features);
    VECTOR_FOR_EACH(const char *const, name, &rule->hide_extensions)
        VECTOR_PUSH(&plan->job, &plan->hidden_extensions, *name);
    return action;
}

/* `by_rule` has the action of each rule that applies. */
static void link_skipper(struct plan *plan, struct action *skipper, struct action *const *by_rule)
{
    VECTOR_FOR_EACH(const char *const, name, &skipper->rule->skip.rules) {
        PLAN_FOR_EACH_NAMED(plan, entry, *name) {
            struct action *skipped = by_rule[entry->rule->index];

            if (skipped && skipped != skipper)
                VECTOR_PUSH(&plan->job, &skipped->skippers, skipper);
        }
    }
}

static void add_rules(struct plan *plan)
{
    struct action **by_rule = JOB_NEW_ARRAY(&plan->job, struct action *, plan->rule_count);

    for (uint32_t i = 0; i < plan->rule_count; i++) {
        if (plan_rule_applies(&plan->rules[i]))
            by_rule[i] = add_rule(plan, &plan->rules[i]);
    }
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        if (by_rule[i] && plan->rules[i].selects)
            link_skipper(plan, by_rule[i], by_rule);
    }
}

/* --- The index --- */

static void index_under(struct plan *plan, uint64_t hash, struct action *action)
{
    union map_value *slot = map_at(&plan->job, &plan->actions->by_hash, hash);

    if (!slot->pointer)
        slot->pointer = JOB_NEW(&plan->job, action_list);
    action_list *list = slot->pointer;
    if (!list->count || list->items[list->count - 1] != action)
        VECTOR_PUSH(&plan->job, list, action);
}

/* The action's `shader` key, if it holds no range. */
static const struct condition *single_hashes(const struct action *action)
{
    if (!action->match || !action->match->selector_count)
        return NULL;
    const struct condition *first = match_selectors(action->match);
    bool single = first->key == MATCH_SHADER;

    for (uint32_t i = 0; single && i < first->count; i++)
        single = first->alternatives[i].first == first->alternatives[i].last;
    return single ? first : NULL;
}

static void index_action(struct plan *plan, struct action *action)
{
    const struct condition *hashes = single_hashes(action);

    if (hashes) {
        for (uint32_t i = 0; i < hashes->count; i++)
            index_under(plan, hashes->alternatives[i].first, action);
    } else if (action->passes.count || action->polyfill_count || action->skips ||
               action->replacement_key != REPLACE_BY_HASH ||
               compiler_options_any_given(&action->compiler) ||
               subgroup_options_any_given(&action->subgroups)) {
        VECTOR_PUSH(&plan->job, &plan->actions->general, action);
    } else {
        for (uint32_t i = 0; i < action->replacement_count; i++)
            index_under(plan, plan->replacements.items[action->first_replacement + i]->hash,
                        action);
    }
}

/* --- Making a plan --- */

struct planner {
    struct plan *plan;
    const struct plan *earlier; /* or NULL */
    const char *replacement_folder;
    struct os_listing replacements;
};

static void add_settings(struct plan *plan, const struct planner *planner)
{
    const char *list = plan->settings->values[SETTING_PASSES];
    struct action *action = new_action(plan);
    pass_choices choices = {0};

    for (const char *item; (item = parse_next_item(&plan->job, &list, ','));)
        pass_choices_add(&plan->job, &choices, item);
    add_passes(plan, action, &choices, false);
    if (planner->replacement_folder)
        VECTOR_PUSH(&plan->job, &plan->replacement_folders, planner->replacement_folder);
    add_replacement_folder(plan, action, planner->replacement_folder, &planner->replacements);
    if (planner->replacements.count && !action->replacement_count && !planner->earlier)
        PLAN_WARN(
            plan,
            "no file in %s is named HASH.spv, .spvasm, .wgsl or .glsl, so nothing is replaced",
            planner->replacement_folder);
}

static bool has_same_device_actions(const struct plan *plan, const struct plan *earlier)
{
    const string_list *ours = &plan->hidden_extensions, *theirs = &earlier->hidden_extensions;
    bool is_same = ours->count == theirs->count &&
                   !memcmp(&plan->hidden, &earlier->hidden, sizeof plan->hidden);

    for (uint32_t i = 0; is_same && i < ours->count; i++)
        is_same = !strcmp(ours->items[i], theirs->items[i]);
    for (unsigned i = 0; is_same && i < EMULATION_COUNT; i++) {
        const char *feature = emulations[i].feature;

        is_same = feature_set_has_named(&plan->hidden, feature) ||
                  feature_set_has_named(&plan->emulated, feature) ==
                      feature_set_has_named(&earlier->emulated, feature);
    }
    return is_same;
}

static void keep_device_actions(struct plan *plan, const struct plan *earlier)
{
    plan->awaits_launch = !has_same_device_actions(plan, earlier);
    if (plan->awaits_launch)
        PLAN_WARN(plan, "what the rules hide or emulate changes only with the next launch");
    plan->emulated = earlier->emulated;
    plan->hidden = earlier->hidden;
    plan->hidden_extensions.count = 0;
    VECTOR_FOR_EACH(const char *const, name, &earlier->hidden_extensions)
        VECTOR_PUSH(&plan->job, &plan->hidden_extensions, job_format(&plan->job, "%s", *name));
}

static void note_questions(struct plan *plan, const struct action *action)
{
    VECTOR_FOR_EACH(const struct pass_choice, choice, &action->passes) {
        const struct pass *pass = pass_registry[choice->index];
        enum pass_question question = pass->asks ? pass->asks(&choice->value) : PASS_ASKS_NOTHING;

        plan->looks_at_stages |= question != PASS_ASKS_NOTHING;
        plan->reads_layouts |= question == PASS_ASKS_LAYOUT;
    }
}

static void make(struct job *job, void *data)
{
    const struct planner *planner = data;
    struct plan *plan = planner->plan;

    plan->actions = JOB_NEW(job, struct actions);
    plan_judge_rules(plan);
    add_rules(plan);
    add_settings(plan, planner);
    if (planner->earlier)
        keep_device_actions(plan, planner->earlier);
    add_emulation_passes(plan);
    VECTOR_FOR_EACH(struct action *, action, &plan->actions->all) {
        index_action(plan, *action);
        note_questions(plan, *action);
        plan->has_compiler_options |= compiler_options_any_given(&(*action)->compiler);
    }
    plan->looks_at_stages |= plan->selects_workgroups || plan->subgroup_rules.count;
    plan->needs_hash = plan->replacements.count || plan->subgroup_rules.count;
    for (uint32_t i = 0; i < plan->rule_count; i++)
        plan->needs_hash |= plan_rule_applies(&plan->rules[i]) && plan->rules[i].selects;
    pass_watch_triggers(&plan->watch, &plan->passes);
}

/* A rule's `dump` applies only in the layer, and not to files on the command line. */
static void choose_dump_folder(struct plan *plan, bool has_real_device)
{
    plan->dump_folder = plan->settings->values[SETTING_DUMP];
    for (uint32_t i = plan->rule_count; has_real_device && !plan->dump_folder && i-- > 0;) {
        if (plan->rules[i].status == RULE_APPLIES && plan->rules[i].rule->dump) {
            plan->dump_rule = plan->rules[i].rule;
            plan->dump_folder = rule_dump_folder(&plan->job.arena, plan->dump_rule->dump);
        }
    }
}

/* Listed once, so that a shader without a replacement costs no call to the system. */
static void list_replacements(struct planner *planner)
{
    struct arena *arena = &planner->plan->job.arena;
    const struct settings *settings = planner->plan->settings;
    const char *folder = settings->values[SETTING_REPLACE];

    if (!folder)
        return;
    const char *absolute = os_real_path(arena, folder);
    os_error error = os_list_folder(arena, folder, &planner->replacements);

    planner->replacement_folder = absolute ? absolute : folder;
    if (error && !planner->earlier)
        log_write(&settings->log, LOG_WARN, "no replacements are taken from %s: %s", folder,
                  os_error_text(error));
}

/* The settings have been checked, so this fails only for want of memory. */
static bool set_identity(struct plan *plan, const struct device *device,
                         const struct program *program)
{
    const char *as_driver = plan->settings->values[SETTING_AS_DRIVER];
    const char *as_program = plan->settings->values[SETTING_AS_APP];

    plan->has_device = device || as_driver;
    if (device)
        plan->device = *device;
    else
        device_init_offline(&plan->device);
    if (plan->target)
        plan->device.for_passes = plan->target->for_passes;
    plan->program = program ? *program : (struct program){.bits = 64};
    return (!as_driver || device_spoof(&plan->device, as_driver, &plan->job.failure)) &&
           (!as_program || program_spoof(&plan->program, as_program, &plan->job.failure));
}

static bool has_warning(const struct plan *plan, const char *text)
{
    VECTOR_FOR_EACH(const char *const, warning, &plan->warnings) {
        if (!strcmp(*warning, text))
            return true;
    }
    return false;
}

static void log_plan(const struct plan *plan, const struct plan *earlier)
{
    const struct log *log = &plan->settings->log;

    VECTOR_FOR_EACH(const char *const, warning, &plan->warnings) {
        if (!earlier || !has_warning(earlier, *warning))
            log_write(log, LOG_WARN, "%s", *warning);
    }
    if (plan->device.driver_is_guessed)
        log_write(log, LOG_INFO, "the device does not name its driver; %s is a guess",
                  device_driver_name(plan->device.driver_id));
    for (uint32_t i = 0; i < plan->rule_count && log_enabled(log, LOG_INFO); i++) {
        const struct plan_rule *entry = &plan->rules[i];
        bool applies = plan_rule_applies(entry);
        struct arena scratch = {0};
        struct text reason = {.arena = &scratch};

        if (!applies && !log_enabled(log, LOG_DEBUG))
            continue;
        plan_explain_rule(plan, entry, &reason);
        log_write(log, LOG_INFO, "the rule %s %s: %s", entry->rule->id,
                  applies ? "applies" : "does not apply", text_string(&reason));
        arena_free(&scratch);
    }
}

static struct plan *make_after(const struct plan *earlier, const struct database *database,
                               const struct settings *settings, const struct device *device,
                               const struct program *program, const struct plan_target *target)
{
    struct plan *plan = calloc(1, sizeof *plan);
    struct planner planner = {plan, earlier};

    if (plan) {
        plan->settings = settings;
        plan->database = database;
        plan->target = target;
        list_replacements(&planner);
    }
    if (!plan || !set_identity(plan, device, program) || !job_run(&plan->job, make, &planner)) {
        log_write(&settings->log, LOG_ERROR, "no rule applies, since no plan could be made: %s",
                  plan ? plan->job.failure.message : "out of memory");
        plan_free(plan);
        return NULL;
    }
    choose_dump_folder(plan, device != NULL);
    plan->sees_shaders = !pass_set_is_empty(&plan->passes) || plan->polyfills.count ||
                         plan->replacements.count || plan->has_compiler_options ||
                         plan->subgroup_rules.count || plan->dump_folder;
    plan->is_empty = !plan->sees_shaders && feature_set_is_empty(&plan->hidden) &&
                     !plan->hidden_extensions.count;
    plan_take_fingerprint(plan);
    log_plan(plan, earlier);
    return plan;
}

struct plan *plan_make(const struct database *database, const struct settings *settings,
                       const struct device *device, const struct program *program)
{
    return make_after(NULL, database, settings, device, program, NULL);
}

struct plan *plan_make_for_target(const struct database *database, const struct settings *settings,
                                  const struct plan_target *target)
{
    return make_after(NULL, database, settings, NULL, NULL, target);
}

struct plan *plan_make_next(const struct database *database, const struct plan *earlier,
                            const struct device *device)
{
    return make_after(earlier, database, earlier->settings, device, &earlier->program,
                      earlier->target);
}

void plan_free(struct plan *plan)
{
    if (plan)
        job_free(&plan->job);
    free(plan);
}
