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

static void append_member(struct text *text, const char *key, const char *value)
{
    text_format(text, ", \"%s\": ", key);
    text_append_json_string(text, value);
}

/* --- The rule file --- */

/* This very version, since the probe says nothing of others. */
static void append_match(struct text *text, const struct device *device)
{
    struct version next = device->version;

    text_format(text, "{\"vendor\": \"%s\"", devices_vendor(text->arena, device));
    if (device->driver_id)
        append_member(text, "driver", devices_driver(text->arena, device));
    if (next.count) {
        next.fields[next.count - 1]++;
        text_format(text, ", \"driver_version\": {\"from\": \"%s\", \"below\": \"%s\"}",
                    version_text(&device->version).string, version_text(&next).string);
    }
    text_format(text, "}");
}

static void append_rule(struct text *text, const struct device *device, const struct fault *fault)
{
    /* With one id, the rule for a machine's second driver would replace that for its first. */
    text_format(text, "  {\n    \"id\": \"probed-%s-%s\",\n    \"why\": ",
                devices_driver(text->arena, device), fault->name);
    text_append_json_string(text, fault->summary);
    text_format(text, ",\n    \"evidence\": \"reproduced\",\n    \"match\": ");
    append_match(text, device);
    text_format(text, ",\n    \"passes\": [\"%s\"]\n  }", fault->cure);
}

void findings_append_rules(struct text *text, const struct findings *findings)
{
    const char *separator = "\n";

    text_format(text, "{\"format\": 1, \"rules\": [");
    for (size_t i = 0; i < findings->count; i++) {
        if (!findings->items[i].needs_rule)
            continue;
        text_format(text, "%s", separator);
        append_rule(text, &findings->plan->device, findings->items[i].fault);
        separator = ",\n";
    }
    text_format(text, "\n]}\n");
}

/* --- JSON --- */

static void append_finding(struct text *text, const struct finding *finding)
{
    const struct fault *fault = finding->fault;

    text_format(text, "  {\"name\": \"%s\"", fault->name);
    append_member(text, "status", status_names[finding->status]);
    append_member(text, "kind", kind_of(fault));
    append_member(text, "summary", fault->summary);
    append_member(text, "expected", expected_text(text->arena, fault));
    append_member(text, "observed", finding->plain.observed);
    append_member(text, "cure", fault->cure);
    append_member(text, "observed_with_cure", finding->with_cure.observed);
    append_member(text, "rule", finding->rule ? finding->rule->id : NULL);
    text_format(text, "}");
}

void findings_append_json(struct text *text, const struct findings *findings)
{
    text_format(text, "{\n");
    identity_append_json(text, findings->plan);
    text_format(text, ",\n\"faults\": [");
    for (size_t i = 0; i < findings->count; i++) {
        text_format(text, "%s", i ? ",\n" : "\n");
        append_finding(text, &findings->items[i]);
    }
    text_format(text, "\n],\n\"rule_file\": ");
    findings_append_rules(text, findings);
    text_format(text, "}\n");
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
