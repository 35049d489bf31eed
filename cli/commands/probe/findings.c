#include "cli/commands/probe/findings.h"

#include "base/os.h"
#include "cli/common/devices.h"
#include "cli/common/planning.h"
#include "cli/common/strings.h"
#include "logging/identity.h"

#include <string.h>

static const char *const status_names[PROBE_STATUS_COUNT] = {"absent", "cured", "present",
                                                             "untested"};

static const char *kind_of(const struct probe_result *result)
{
    return result->is_permitted ? "permitted" : "violation";
}

/* --- Whether a rule is needed --- */

/* `opaque` for one instruction is another cure than `opaque` for the next. */
static bool is_cure(const struct pass_choice *choice, const char *cure)
{
    const char *equals = strchr(cure, '=');

    return (int)choice->index == cli_find_pass(cure) &&
           (!pass_registry[choice->index]->parameter.takes ||
            (equals && choice->value.text && !strcmp(choice->value.text, equals + 1)));
}

static const struct rule *find_rule(const struct plan *plan, const char *cure)
{
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        const struct plan_rule *entry = &plan->rules[i];
        VECTOR_FOR_EACH(const struct pass_choice, choice, &entry->rule->passes) {
            if (plan_rule_applies(entry) && is_cure(choice, cure))
                return entry->rule;
        }
    }
    return NULL;
}

static bool is_in_output(const struct probe_results *results, const struct rule *rule)
{
    return rule && !rule->built_in && results->output &&
           os_file_identity(rule->place.file) == os_file_identity(results->output);
}

void probe_results_add(struct arena *arena, struct probe_results *results,
                       struct probe_result result)
{
    struct probe_result **end = &results->first;

    if (result.status == PROBE_CURED) {
        result.rule = result.is_covered ? find_rule(results->plan, result.cure) : NULL;
        /* A second probe into the same file must not erase what the first has found. */
        result.needs_rule =
            !result.suits_one_shader && (!result.is_covered || is_in_output(results, result.rule));
    }
    while (*end)
        end = &(*end)->next;
    *end = cli_allocate(arena, 1, sizeof **end);
    **end = result;
}

/* --- The rule file --- */

/* This very version, since the probe says nothing of others. */
static void put_match(struct json_writer *json, const struct device *device)
{
    struct version next = device->version;

    json_open_object(json, "match");
    json_put_string(json, "vendor", devices_vendor(json->arena, device));
    if (device->driver_id)
        json_put_string(json, "driver", devices_driver(json->arena, device));
    if (next.count) {
        next.fields[next.count - 1]++;
        json_open_object(json, "driver_version");
        json_put_string(json, "from", version_text(&device->version).string);
        json_put_string(json, "below", version_text(&next).string);
        json_close(json);
    }
    json_close(json);
}

static void put_rule(struct json_writer *json, const struct device *device,
                     const struct probe_result *result, struct strings *ids)
{
    /* With one id, the rule for a machine's second driver would replace that for its first. */
    const char *stem =
        cli_format(json->arena, "probed-%s-%s", devices_driver(json->arena, device), result->name);
    const char *id = stem;

    /* Two folders may hold faults of one shader. */
    for (unsigned i = 2; strings_has(*ids, id); i++)
        id = cli_format(json->arena, "%s-%u", stem, i);
    strings_add(json->arena, ids, id);

    json_open_object(json, NULL);
    json_put_string(json, "id", id);
    json_put_string(json, "why", result->summary);
    json_put_string(json, "evidence", evidence_names[EVIDENCE_REPRODUCED]);
    put_match(json, device);
    json_put_strings(json, "passes", &result->cure, 1);
    json_close(json);
}

static void put_rule_file(struct json_writer *json, const char *key,
                          const struct probe_results *results)
{
    struct strings ids = {0};

    rule_file_open(json, key);
    PROBE_FOR_EACH(result, results) {
        if (result->needs_rule)
            put_rule(json, &results->plan->device, result, &ids);
    }
    json_close(json);
    json_close(json);
}

void probe_results_append_rules(struct text *text, const struct probe_results *results)
{
    struct json_writer json = {text->arena};

    put_rule_file(&json, NULL, results);
    json_finish(&json, JSON_INDENTED, text);
}

/* --- JSON --- */

static void put_result(struct json_writer *json, const struct probe_result *result)
{
    json_open_object(json, NULL);
    json_put_string(json, "name", result->name);
    json_put_string(json, "status", status_names[result->status]);
    json_put_string(json, "kind", kind_of(result));
    json_put_string(json, "summary", result->summary);
    json_put_string(json, "expected", result->expected);
    json_put_string(json, "observed", result->observed);
    json_put_string(json, "cure", result->cure);
    json_put_string(json, "observed_with_cure", result->observed_with_cure);
    json_put_string(json, "rule", result->rule ? result->rule->id : NULL);
    json_close(json);
}

void probe_results_append_json(struct text *text, const struct probe_results *results)
{
    struct json_writer json = {text->arena};

    json_open_object(&json, NULL);
    identity_put_json(&json, results->plan);
    json_open_list(&json, "faults");
    PROBE_FOR_EACH(result, results)
        put_result(&json, result);
    json_close(&json);
    put_rule_file(&json, "rule_file", results);
    json_finish(&json, JSON_INDENTED, text);
}

/* --- The table --- */

static void append_remedy(struct text *text, const struct probe_result *result)
{
    const char *cure = result->cure ? cli_printable(text->arena, result->cure) : NULL;

    if (!cure)
        text_format(text, "no cure is known");
    else if (result->status == PROBE_PRESENT && result->observed_with_cure)
        text_format(text, "%s does not help: %s", cure, result->observed_with_cure);
    else if (result->status == PROBE_PRESENT)
        text_format(text, "%s does not help", cure);
    else if (result->rule)
        text_format(text, "rule %s applies %s", cli_printable(text->arena, result->rule->id), cure);
    else if (result->is_covered)
        text_format(text, "the database cures it");
    else if (result->needs_rule)
        text_format(text, "%s cures it, but no rule applies", cure);
    else
        text_format(text, "%s cures it, but suits only this shader", cure);
}

static void append_row(struct text *text, const struct probe_result *result)
{
    text_format(text, "%-22s %-9s  %s", result->name, kind_of(result),
                status_names[result->status]);
    if (result->status == PROBE_UNTESTED) {
        text_format(text, ": %s", result->observed);
    } else if (result->cure_harms) {
        text_format(text, ", but %s breaks it: %s", result->cure, result->observed_with_cure);
    } else if (result->status != PROBE_ABSENT) {
        text_format(text, "\n    %s", result->observed);
        if (result->expected)
            text_format(text, " instead of %s", result->expected);
        text_format(text, "; ");
        append_remedy(text, result);
    }
    text_format(text, "\n");
}

void probe_results_append_table(struct text *text, const struct probe_results *results)
{
    unsigned counts[PROBE_STATUS_COUNT] = {0};
    bool misses_some = false;

    devices_describe(text, &results->plan->device);
    text_format(text, "\n\n");
    PROBE_FOR_EACH(result, results) {
        append_row(text, result);
        counts[result->status]++;
        misses_some |= result->needs_rule;
    }
    for (size_t i = 0; i < PROBE_STATUS_COUNT; i++)
        text_format(text, "%s%u %s", i ? ", " : "\n", counts[i], status_names[i]);
    text_format(text, "\n");
    if (misses_some) {
        text_format(text, "\nThese rules add what the database misses; -o FILE saves them.\n\n");
        probe_results_append_rules(text, results);
    }
}
