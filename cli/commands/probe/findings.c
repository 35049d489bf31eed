#include "cli/commands/probe/findings.h"

#include "cli/common/devices.h"
#include "logging/identity.h"

static const char *const status_names[FINDING_STATUS_COUNT] = {"absent", "cured", "present",
                                                               "untested"};

static const char *kind_of(const struct fault *fault)
{
    return fault->is_permitted ? "permitted" : "violation";
}

static const char *expected_text(struct arena *arena, const struct fault *fault)
{
    return fault_words_text(arena, fault, fault->expected.items);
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
                     const struct fault *fault)
{
    json_open_object(json, NULL);
    /* With one id, the rule for a machine's second driver would replace that for its first. */
    json_put_format(json, "id", "probed-%s-%s", devices_driver(json->arena, device), fault->name);
    json_put_string(json, "why", fault->summary);
    json_put_string(json, "evidence", evidence_names[EVIDENCE_REPRODUCED]);
    put_match(json, device);
    json_put_strings(json, "passes", &fault->cure, 1);
    json_close(json);
}

static void put_rule_file(struct json_writer *json, const char *key,
                          const struct findings *findings)
{
    rule_file_open(json, key);
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].needs_rule)
            put_rule(json, &findings->plan->device, findings->items[i].fault);
    }
    json_close(json);
    json_close(json);
}

void findings_append_rules(struct text *text, const struct findings *findings)
{
    struct json_writer json = {text->arena};

    put_rule_file(&json, NULL, findings);
    json_finish(&json, JSON_INDENTED, text);
}

/* --- JSON --- */

static void put_finding(struct json_writer *json, const struct finding *finding)
{
    const struct fault *fault = finding->fault;

    json_open_object(json, NULL);
    json_put_string(json, "name", fault->name);
    json_put_string(json, "status", status_names[finding->status]);
    json_put_string(json, "kind", kind_of(fault));
    json_put_string(json, "summary", fault->summary);
    json_put_string(json, "expected", expected_text(json->arena, fault));
    json_put_string(json, "observed", finding->plain.observed);
    json_put_string(json, "cure", fault->cure);
    json_put_string(json, "observed_with_cure", finding->with_cure.observed);
    json_put_string(json, "rule", finding->rule ? finding->rule->id : NULL);
    json_close(json);
}

void findings_append_json(struct text *text, const struct findings *findings)
{
    struct json_writer json = {text->arena};

    json_open_object(&json, NULL);
    identity_put_json(&json, findings->plan);
    json_open_list(&json, "faults");
    for (size_t i = 0; i < findings->count; i++)
        put_finding(&json, &findings->items[i]);
    json_close(&json);
    put_rule_file(&json, "rule_file", findings);
    json_finish(&json, JSON_INDENTED, text);
}

/* --- The table --- */

static void append_remedy(struct text *text, const struct finding *finding)
{
    const char *cure = finding->fault->cure;

    if (!cure)
        text_format(text, "no cure is known");
    else if (finding->status == FINDING_PRESENT)
        text_format(text, "%s does not help: %s", cure, finding->with_cure.observed);
    else if (finding->rule)
        text_format(text, "rule %s applies %s", cli_printable(text->arena, finding->rule->id),
                    cure);
    else if (finding->needs_rule)
        text_format(text, "%s cures it, but no rule applies", cure);
    else
        text_format(text, "the database cures it");
}

static void append_row(struct text *text, const struct finding *finding)
{
    const struct fault *fault = finding->fault;

    text_format(text, "%-22s %-9s  %s", fault->name, kind_of(fault), status_names[finding->status]);
    if (finding->status == FINDING_UNTESTED) {
        text_format(text, ": %s", finding->plain.observed);
    } else if (finding_cure_harms(finding)) {
        text_format(text, ", but %s breaks it: %s", fault->cure, finding->with_cure.observed);
    } else if (finding->status != FINDING_ABSENT) {
        text_format(text, "\n    %s instead of %s; ", finding->plain.observed,
                    expected_text(text->arena, fault));
        append_remedy(text, finding);
    }
    text_format(text, "\n");
}

void findings_append_table(struct text *text, const struct findings *findings)
{
    unsigned counts[FINDING_STATUS_COUNT] = {0};
    bool misses_some = false;

    devices_describe(text, &findings->plan->device);
    text_format(text, "\n\n");
    for (size_t i = 0; i < findings->count; i++) {
        append_row(text, &findings->items[i]);
        counts[findings->items[i].status]++;
        misses_some |= findings->items[i].needs_rule;
    }
    for (size_t i = 0; i < FINDING_STATUS_COUNT; i++)
        text_format(text, "%s%u %s", i ? ", " : "\n", counts[i], status_names[i]);
    text_format(text, "\n");
    if (misses_some) {
        text_format(text, "\nThese rules add what the database misses; -o FILE saves them.\n\n");
        findings_append_rules(text, findings);
    }
}
