#include "cli/common/devices.h"
#include "cli/common/strings.h"
#include "cli/frame/command.h"
#include "config/rules/match.h"
#include "logging/identity.h"

#include <stdio.h>

enum { RULES, PASSES, EMULATE, HIDE, POLYFILLS, REPLACE, SUBGROUPS, FEATURES, FILES, LIST_COUNT };

/* What the plan comes to, as lists that both forms of output show. */
static const struct {
    const char *key, *label;
} list_names[LIST_COUNT] = {
    [RULES] = {"rules"},
    [PASSES] = {"passes", "Passes"},
    [EMULATE] = {"emulate", "Emulated"},
    [HIDE] = {"hide", "Hidden"},
    [POLYFILLS] = {"polyfills", "Polyfills"},
    [REPLACE] = {"replace", "Replacements"},
    [SUBGROUPS] = {"subgroups", "Subgroups"},
    [FEATURES] = {"enables", "Enabled for the passes"},
    [FILES] = {"files", "Rule files"},
};

static void add_features(struct arena *arena, struct strings *list,
                         const struct feature_set *features)
{
    for (unsigned i = 0; i < vulkan_feature_count; i++) {
        if (feature_set_has(features, i))
            strings_add(arena, list, vulkan_feature_names[i]);
    }
}

static const char *subgroups_of(struct arena *arena, const struct rule *rule)
{
    struct text options = {.arena = arena};

    subgroup_options_format(&options, &rule->subgroups);
    return cli_string(&options);
}

static void summarise(struct arena *arena, const struct plan *plan, struct strings *lists)
{
    const string_list *files = &plan->database->files, *extensions = &plan->hidden_extensions;

    for (uint32_t i = 0; i < plan->rule_count; i++) {
        if (plan_rule_applies(&plan->rules[i]))
            strings_add(arena, &lists[RULES], plan->rules[i].rule->id);
    }
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&plan->passes, i))
            strings_add(arena, &lists[PASSES], pass_registry[i]->name);
    }
    add_features(arena, &lists[EMULATE], &plan->emulated);
    add_features(arena, &lists[HIDE], &plan->hidden);
    add_features(arena, &lists[FEATURES], &plan->needed);
    VECTOR_FOR_EACH(const char *const, name, extensions)
        strings_add(arena, &lists[HIDE], *name);
    VECTOR_FOR_EACH(const struct polyfill *const, polyfill, &plan->polyfills)
        strings_add(arena, &lists[POLYFILLS], polyfill_name(*polyfill));
    VECTOR_FOR_EACH(const struct replacement *const, replacement, &plan->replacements)
        strings_add(arena, &lists[REPLACE], (*replacement)->path);
    VECTOR_FOR_EACH(const struct rule *const, rule, &plan->subgroup_rules)
        strings_add(arena, &lists[SUBGROUPS], subgroups_of(arena, *rule));
    VECTOR_FOR_EACH(const char *const, file, files)
        strings_add(arena, &lists[FILES], *file);
}

static const char *reason_for(struct arena *arena, const struct plan *plan,
                              const struct plan_rule *entry)
{
    struct text reason = {.arena = arena};

    plan_explain_rule(plan, entry, &reason);
    return cli_string(&reason);
}

/* --- For people --- */

/* Escapes control characters, since the text comes from a rule file. */
static void print_after(struct text *out, const char *lead, const char *string)
{
    text_format(out, "%s", lead);
    text_append_printable(out, string, strlen(string));
}

static void print_grounds(struct text *out, const struct rule *rule)
{
    if (rule->why)
        print_after(out, "\n    why:      ", rule->why);
    VECTOR_FOR_EACH(const char *const, link, &rule->links)
        print_after(out, "\n    see:      ", *link);
    if (rule->evidence)
        print_after(out, "\n    evidence: ", evidence_names[rule->evidence]);
}

/* A cure for this very program, which its player may not know of. */
static bool is_on_offer(const struct plan_rule *entry)
{
    return entry->status == RULE_DISABLED && match_names_program(entry->rule->match);
}

static void print_applying_rule(struct text *out, const struct plan *plan,
                                const struct plan_rule *entry)
{
    const struct rule *rule = entry->rule;

    print_after(out, "\n  ", rule->id);
    print_after(out, "  ", rule->built_in ? rule->place.file : place_text(rule->place).string);
    print_after(out, "\n    matches:  ", reason_for(out->arena, plan, entry));
    print_grounds(out, rule);
    VECTOR_FOR_EACH(const struct pass_choice, choice, &rule->passes) {
        print_after(out, choice == rule->passes.items ? "\n    passes:   " : ", ",
                    pass_registry[choice->index]->name);
        if (choice->value.text)
            print_after(out, "=", choice->value.text);
        if (!pass_set_has(&plan->passes, choice->index))
            text_format(out, " (left out)");
    }
    if (subgroup_options_any_given(&rule->subgroups))
        print_after(out, "\n    subgroups: ", subgroups_of(out->arena, rule));
    text_format(out, "\n");
}

static void print_rules(struct text *out, const struct plan *plan, bool all)
{
    const struct plan_rule *end = plan->rules + plan->rule_count;
    unsigned shown = 0, hidden = 0;

    for (const struct plan_rule *entry = plan->rules; entry < end; entry++) {
        if (plan_rule_applies(entry)) {
            text_format(out, "%s", shown++ ? "" : "\nRules that apply:\n");
            print_applying_rule(out, plan, entry);
        }
    }
    text_format(out, "%s", shown ? "" : "\nNo rule applies.\n");

    bool has_offered = false;
    shown = 0;
    for (const struct plan_rule *entry = plan->rules; entry < end; entry++) {
        /* Most built-in rules are for other drivers, and would bury the user's own. */
        if (!all && entry->rule->built_in && entry->status == RULE_MISMATCH) {
            hidden++;
        } else if (!plan_rule_applies(entry)) {
            print_after(out, shown++ ? "  " : "\nRules that do not:\n  ", entry->rule->id);
            print_after(out, ": ", reason_for(out->arena, plan, entry));
            if (is_on_offer(entry)) {
                print_grounds(out, entry->rule);
                has_offered = true;
            }
            text_format(out, "\n");
        }
    }
    if (has_offered)
        text_format(out,
                    "\nIn a rule file, {\"id\": \"ID\", \"enabled\": true} switches a rule on.\n");
    if (hidden)
        text_format(out, "\nBuilt-in rules that do not match: %u; --all says why.\n", hidden);
}

static void print_for_people(struct text *out, const struct plan *plan, const struct strings *lists,
                             bool all)
{
    text_format(out, "Device: %s", plan->has_device ? "" : "none");
    if (plan->has_device)
        devices_describe(out, &plan->device);
    text_format(out, "\n");
    print_rules(out, plan, all);
    text_format(out, "\n");
    for (size_t i = 0; i < LIST_COUNT; i++) {
        if (!list_names[i].label || (!lists[i].count && i != PASSES))
            continue;
        text_format(out, "%s", list_names[i].label);
        print_after(out, ": ", lists[i].count ? strings_join(out->arena, lists[i], ", ") : "none");
        text_format(out, "\n");
    }
}

/* --- As JSON --- */

static void put_place(struct json_writer *json, struct place place)
{
    json_put_string(json, "file", place.file);
    json_put_number(json, "line", place.line);
}

static void put_rule(struct json_writer *json, const struct plan *plan,
                     const struct plan_rule *entry)
{
    static const char *const names[] = {
        [RULE_APPLIES] = "applies",   [RULE_VERSION_UNKNOWN] = "cautious",
        [RULE_MISMATCH] = "mismatch", [RULE_DISABLED] = "disabled",
        [RULE_SKIPPED] = "skipped",   [RULE_NOT_ONLY] = "not-only",
    };

    json_open_object(json, NULL);
    json_put_string(json, "id", entry->rule->id);
    json_put_string(json, "verdict", names[entry->status]);
    json_put_string(json, "reason", reason_for(json->arena, plan, entry));
    json_put_string(json, "why", entry->rule->why);
    json_put_string(json, "evidence", evidence_names[entry->rule->evidence]);
    put_place(json, entry->rule->place);
    json_close(json);
}

static void print_as_json(struct text *out, const struct plan *plan, const struct strings *lists)
{
    struct json_writer json = {out->arena};
    struct text fingerprint = {.arena = out->arena};

    json_open_object(&json, NULL);
    for (size_t i = 0; i < LIST_COUNT; i++)
        json_put_strings(&json, list_names[i].key, lists[i].items, lists[i].count);
    identity_put_json(&json, plan);

    json_open_list(&json, "verdicts");
    for (uint32_t i = 0; i < plan->rule_count; i++)
        put_rule(&json, plan, &plan->rules[i]);
    json_close(&json);

    json_open_list(&json, "problems");
    VECTOR_FOR_EACH(const struct problem, problem, &plan->database->problems) {
        json_open_object(&json, NULL);
        json_put_string(&json, "message", problem->message);
        put_place(&json, problem->place);
        json_close(&json);
    }
    json_close(&json);

    for (size_t i = 0; i < sizeof plan->fingerprint.bytes; i++)
        text_format(&fingerprint, "%02x", plan->fingerprint.bytes[i]);
    json_put_text(&json, "fingerprint", &fingerprint);
    json_finish(&json, JSON_INDENTED, out);
}

/* --- The command --- */

/* Leaves `*device` NULL if --as-driver stands in for a device, or if the machine has none. */
static enum exit_status choose_device(const struct invocation *call, const struct device **device)
{
    bool chosen = cli_flag(call, "device");
    unsigned index = 0;

    if (!cli_number_flag(call, "device", 0, UINT16_MAX, &index))
        return EXIT_USAGE;
    if (!chosen && call->settings->values[SETTING_AS_DRIVER])
        return EXIT_DONE;

    struct device_list devices = devices_list(call->arena);
    const char *missing = devices_why_missing(call->arena, devices, index);
    if (chosen && missing)
        return cli_error("%s", missing);
    if (!devices.count)
        log_write(&call->settings->log, LOG_WARN, "%s; --as-driver stands in for one",
                  devices.why_none);
    if (!chosen && devices.count > 1)
        log_write(&call->settings->log, LOG_WARN,
                  "this is the first of %u devices; --device chooses another", devices.count);
    *device = devices.count ? &devices.items[index] : NULL;
    return EXIT_DONE;
}

static enum exit_status explain(struct invocation *call)
{
    const struct device *device = NULL;
    enum exit_status status = choose_device(call, &device);
    struct database database = {0};
    struct plan *plan = NULL;

    if (status != EXIT_DONE)
        return status;
    if (database_load(&database, call->settings))
        plan = plan_make(&database, call->settings, device, NULL);
    if (plan) {
        struct text out = {.arena = call->arena};
        struct strings lists[LIST_COUNT] = {0};

        summarise(call->arena, plan, lists);
        if (cli_flag(call, "json"))
            print_as_json(&out, plan, lists);
        else
            print_for_people(&out, plan, lists, cli_flag(call, "all"));
        fputs(cli_string(&out), stdout);
    } else {
        status = cli_error("out of memory");
    }
    plan_free(plan);
    database_free(&database);
    return status;
}

const struct command command_explain = {
    .name = "explain",
    .summary = "show which rules match a device and a program, and why",
    .details = "The device is this machine's first, unless --device or --as-driver names another.",
    .example = "explain --as-driver driver=mesa_radv,version=25.2.8 --as-app executable=game.exe",
    .shared_flags = FLAGS_PLAN | FLAGS_DEBUGGING | FLAGS_LOG,
    .unlisted_flags = FLAGS_RESULTS, /* they change only the fingerprint */
    .reads_settings_file = true,
    .flags =
        {
            {"device", "NUMBER", "which of this machine's devices, from 0"},
            {"all", NULL, "also say why each other built-in rule does not match"},
            {"json", NULL, "print JSON"},
        },
    .run = explain,
};
