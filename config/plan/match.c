/* Judging the device and program keys of a `match`, and saying why. */
#include "config/rules/match.h"

#include "base/glob.h"

#include <inttypes.h>

/* What the device or the program has for a key. */
struct fact {
    enum { FACT_NUMBER, FACT_ID, FACT_TEXT, FACT_VERSION, FACT_FEATURES, FACT_PLATFORMS } kind;
    uint32_t number;
    const char *text;       /* for a number, its name if it has one */
    const char *other_text; /* which may match instead */
    const struct version *version;
};

static struct fact platform_fact(const struct device *device)
{
    unsigned platforms = driver_platforms(device->driver_id, device->platform);

    if (platforms != 1u << device->platform)
        return (struct fact){FACT_PLATFORMS, platforms};
    return (struct fact){FACT_NUMBER, device->platform, platform_names[device->platform]};
}

static struct fact fact_for(const struct condition *condition, const struct plan *plan)
{
    const struct device *device = &plan->device;
    const struct program *program = &plan->program;

    switch (condition->key) {
    case MATCH_VENDOR:
        return (struct fact){FACT_ID, driver_usual_vendor_id(device->vendor_id),
                             device_vendor_name(device->vendor_id)};
    case MATCH_DRIVER:
        return (struct fact){FACT_NUMBER, device->driver_id, device_driver_name(device->driver_id)};
    case MATCH_DEVICE_ID:
        return (struct fact){FACT_ID, device->device_id};
    case MATCH_DEVICE_NAME:
        return (struct fact){FACT_TEXT, .text = device->name};
    case MATCH_DRIVER_INFO:
        return (struct fact){FACT_TEXT, .text = device->driver_info};
    case MATCH_OS:
        return platform_fact(device);
    case MATCH_MISSING_FEATURES:
        return (struct fact){FACT_FEATURES};
    case MATCH_LIMITS:
        return (struct fact){FACT_NUMBER, device->limits[condition->limit]};
    case MATCH_DRIVER_VERSION:
        return (struct fact){FACT_VERSION, .version = &device->version};
    case MATCH_EXECUTABLE:
        return (struct fact){FACT_TEXT, .text = program->executable, program->invoked_as};
    case MATCH_APPLICATION:
        return (struct fact){FACT_TEXT, .text = program->application};
    case MATCH_APPLICATION_VERSION:
        return (struct fact){FACT_VERSION, .version = &program->application_version};
    case MATCH_ENGINE:
        return (struct fact){FACT_TEXT, .text = program->engine};
    case MATCH_ENGINE_VERSION:
        return (struct fact){FACT_VERSION, .version = &program->engine_version};
    case MATCH_STEAM_APP_ID:
        return (struct fact){FACT_NUMBER, program->steam_app_id};
    default:
        return (struct fact){FACT_NUMBER, program->bits};
    }
}

static bool has_version(const struct alternative *range, const struct version *version,
                        uint32_t driver_id)
{
    struct version from = driver_reported_version(driver_id, range->from);
    struct version below = driver_reported_version(driver_id, range->below);

    return version->count && version_compare(version, &from) >= 0 &&
           (!below.count || version_compare(version, &below) < 0);
}

static bool accepts(const struct alternative *alternative, enum match_key key,
                    const struct fact *fact, const struct device *device)
{
    switch (fact->kind) {
    case FACT_TEXT:
        return glob_matches(alternative->text, fact->text) ||
               (fact->other_text && *fact->other_text &&
                glob_matches(alternative->text, fact->other_text));
    case FACT_VERSION:
        return has_version(alternative, fact->version,
                           key == MATCH_DRIVER_VERSION ? device->driver_id : 0);
    case FACT_FEATURES:
        return !feature_set_has(&device->features, (unsigned)alternative->first);
    case FACT_PLATFORMS:
        return fact->number >> alternative->first & 1;
    default:
        /* A device from --as-driver has only the limits that it names; the others are 0. */
        return alternative_has_number(alternative, fact->number) &&
               (fact->number || key != MATCH_LIMITS);
    }
}

static bool lacks_device(const struct condition *condition, const struct plan *plan)
{
    return condition->key < MATCH_FIRST_OF_PROGRAM && !plan->has_device;
}

static enum truth judge(const struct condition *condition, const struct plan *plan)
{
    struct fact fact = fact_for(condition, plan);

    if (lacks_device(condition, plan))
        return TRUTH_NO;
    if (condition->key == MATCH_DRIVER_VERSION && !fact.version->count)
        return TRUTH_UNKNOWN;
    for (uint32_t i = 0; i < condition->count; i++) {
        if (accepts(&condition->alternatives[i], condition->key, &fact, &plan->device))
            return TRUTH_YES;
    }
    return TRUTH_NO;
}

/* --- Reasons --- */

static const char *name_of(const struct condition *condition)
{
    return condition->key == MATCH_LIMITS ? device_limit_names[condition->limit]
                                          : match_key_names[condition->key];
}

static void describe_alternatives(const struct condition *condition, struct text *text)
{
    enum { SHOWN = 6 };

    for (uint32_t i = 0; i < MIN(condition->count, SHOWN); i++)
        text_format(text, "%s%s", i ? " or " : "", condition->alternatives[i].text);
    if (condition->count > SHOWN)
        text_format(text, " or one of %u more", condition->count - SHOWN);
}

static void describe_platforms(unsigned platforms, struct text *text)
{
    const char *separator = "";

    for (unsigned i = 0; i < PLATFORM_COUNT; i++) {
        if (platforms >> i & 1) {
            text_format(text, "%s%s", separator, platform_names[i]);
            separator = " and ";
        }
    }
    text_format(text, " for this driver");
}

static void describe_fact(const struct fact *fact, struct text *text)
{
    if (fact->kind == FACT_VERSION)
        text_format(text, "%s", version_text(fact->version).string);
    else if (fact->kind == FACT_PLATFORMS)
        describe_platforms(fact->number, text);
    else if (fact->text && *fact->text)
        text_format(text, "%s", fact->text);
    else if (!fact->number)
        text_format(text, "unknown");
    else
        text_format(text, fact->kind == FACT_ID ? "0x%04" PRIx32 : "%" PRIu32, fact->number);
}

static void describe(const struct condition *condition, const struct plan *plan, enum truth truth,
                     struct text *text)
{
    struct fact fact = fact_for(condition, plan);

    if (lacks_device(condition, plan)) {
        text_format(text, "there is no device to match %s", name_of(condition));
        return;
    }
    if (fact.kind == FACT_FEATURES) {
        text_format(text, "the device %s ", truth == TRUTH_YES ? "lacks" : "does not lack");
    } else {
        text_format(text, "%s is ", name_of(condition));
        describe_fact(&fact, text);
        if (truth == TRUTH_YES && fact.kind != FACT_VERSION)
            return;
        text_format(text, truth == TRUTH_NO    ? ", not "
                          : truth == TRUTH_YES ? ", which is "
                                               : ", and may be ");
    }
    describe_alternatives(condition, text);
}

void match_describe_selectors(const struct match *match, struct text *text)
{
    for (uint32_t i = 0; i < match->selector_count; i++) {
        const struct condition *selector = &match_selectors(match)[i];

        text_format(text, "%s%s %s ", i ? " and " : "", name_of(selector),
                    selector->is_substring ? "contains" : "is");
        describe_alternatives(selector, text);
    }
}

/* --- Whole matches --- */

enum truth match_conditions(const struct match *match, const struct plan *plan, struct text *reason)
{
    const struct condition *end = match_selectors(match);
    enum truth all = TRUTH_YES;

    for (const struct condition *condition = match->conditions; condition < end; condition++) {
        enum truth truth = judge(condition, plan);

        if (truth == TRUTH_NO && reason)
            describe(condition, plan, truth, reason);
        if (truth == TRUTH_NO)
            return truth;
        all = MIN(all, truth);
    }
    if (reason && match->conditions == end)
        text_format(reason, "it names no device or program");
    for (const struct condition *c = match->conditions; reason && c < end; c++) {
        text_format(reason, "%s", c > match->conditions ? "; " : "");
        describe(c, plan, judge(c, plan), reason);
    }
    return all;
}

bool match_names_program(const struct match *match)
{
    for (uint32_t i = 0; i < match->count; i++) {
        enum match_key key = match->conditions[i].key;

        if (key == MATCH_EXECUTABLE || key == MATCH_APPLICATION || key == MATCH_ENGINE ||
            key == MATCH_STEAM_APP_ID)
            return true;
    }
    return false;
}

static bool needs_missing_device(const struct match *match, const struct plan *plan)
{
    return match->count && lacks_device(match->conditions, plan);
}

enum truth match_plan(const struct match *match, const struct plan *plan, struct text *reason)
{
    enum truth all = match_conditions(match, plan, NULL);

    for (uint32_t i = 0; all != TRUTH_NO && i < match->exception_count; i++) {
        const struct match *exception = &match->exceptions[i];
        enum truth truth =
            exception->selector_count ? TRUTH_NO : match_conditions(exception, plan, NULL);

        /* An exception with device keys cannot be evaluated without a device, so the rule does not
         * apply then. */
        if (truth == TRUTH_YES ||
            (!exception->selector_count && needs_missing_device(exception, plan))) {
            if (reason)
                text_format(reason, "its exception decides: ");
            match_conditions(exception, plan, reason);
            return TRUTH_NO;
        }
        if (truth == TRUTH_UNKNOWN)
            all = TRUTH_UNKNOWN;
    }
    if (reason)
        match_conditions(match, plan, reason);
    return all;
}
