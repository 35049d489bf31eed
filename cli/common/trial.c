#include "cli/common/trial.h"

#include "base/os.h"
#include "cli/common/cures.h"
#include "cli/common/planning.h"

void match_keys_add(struct match_keys *keys, enum match_key key, struct strings values)
{
    if (values.count)
        keys->items[keys->count++] = (struct match_member){key, values};
}

struct match_keys match_keys_of_driver(struct arena *arena, const struct device *device)
{
    const char *driver = device_driver_name(device->driver_id);
    struct match_keys keys = {0};

    if (!device->driver_id)
        match_keys_add(&keys, MATCH_VENDOR,
                       strings_of(arena, cli_format(arena, "0x%x", device->vendor_id)));
    else
        match_keys_add(
            &keys, MATCH_DRIVER,
            strings_of(arena, driver ? driver : cli_format(arena, "%u", device->driver_id)));
    if (device->version.count) {
        struct version_text version = version_text(&device->version);

        match_keys_add(&keys, MATCH_DRIVER_VERSION,
                       strings_of(arena, cli_format(arena, "%s", version.string)));
    }
    return keys;
}

static void put_match(struct json_writer *json, const struct trial *trial)
{
    json_open_object(json, "match");
    for (size_t i = 0; i < trial->keys.count; i++) {
        const char *key = match_key_names[trial->keys.items[i].key];
        struct strings values = trial->keys.items[i].values;

        if (values.count == 1)
            json_put_string(json, key, values.items[0]);
        else
            json_put_strings(json, key, values.items, values.count);
    }
    if (trial->shaders.count)
        json_put_strings(json, match_key_names[MATCH_SHADER], trial->shaders.items,
                         trial->shaders.count);
    json_close(json);
}

static void put_switches(struct json_writer *json, struct strings ids)
{
    for (size_t i = 0; i < ids.count; i++) {
        json_open_object(json, NULL);
        json_put_string(json, "id", ids.items[i]);
        json_put_bool(json, "enabled", true);
        json_close(json);
    }
}

void trial_put_rule(struct json_writer *json, const struct trial *trial, const char *id,
                    const char *why)
{
    if (trial->switches) {
        put_switches(json, trial->names);
        return;
    }
    json_open_object(json, NULL);
    json_put_string(json, "id", id);
    if (why) {
        json_put_string(json, "why", why);
        json_put_string(json, "evidence", evidence_names[EVIDENCE_REPRODUCED]);
    }
    if (trial->keys.count || trial->shaders.count)
        put_match(json, trial);
    json_put_strings(json, trial->skips ? "skip" : "passes", trial->names.items,
                     trial->names.count);
    json_close(json);
}

const char *trials_file(struct arena *arena, const struct named_trial *trials, size_t count)
{
    struct json_writer json = {arena};

    rule_file_open(&json, NULL);
    for (size_t i = 0; i < count; i++)
        trial_put_rule(&json, &trials[i].trial, trials[i].id, trials[i].why);
    return cli_json(&json);
}

const char *trial_file(struct arena *arena, const struct trial *trial, const char *id,
                       const char *why)
{
    return trials_file(arena, &(struct named_trial){*trial, id, why}, 1);
}

bool trial_changes_device(const struct trial *trial, const struct database *database)
{
    for (size_t i = 0; (trial->skips || trial->switches) && i < trial->names.count; i++) {
        const struct rule *rule = database_find(database, trial->names.items[i]);

        if (rule && (rule->hide_extensions.count || !feature_set_is_empty(&rule->hide_features) ||
                     !feature_set_is_empty(&rule->emulate)))
            return true;
    }
    return false;
}

const char *trial_phrase(struct arena *arena, const struct trial *trial)
{
    size_t count = trial->shaders.count;
    const char *where = trial->keys.count ? ", as the finished rule"
                        : count == 1
                            ? cli_format(arena, ", on the shader %s", *trial->shaders.items)
                        : count ? cli_format(arena, ", on %zu shaders", count)
                                : "";

    if (!trial->names.count)
        return "as things are";
    if (trial->switches)
        return cli_format(arena, "with %s switched on", strings_phrase(arena, trial->names));
    return cli_format(arena, "%s %s%s", trial->skips ? "without" : "with",
                      strings_phrase(arena, trial->names), where);
}

/* --- In process --- */

#define TRIAL_ID "shadermend-trial"

static bool names_pass(const struct trial *trial, unsigned index)
{
    for (size_t i = 0; i < trial->names.count; i++) {
        int named = cli_find_pass(trial->names.items[i]);

        /* A group may hold any pass. */
        if (named < 0 || (unsigned)named == index)
            return true;
    }
    return false;
}

static struct trial_result mend_under(const struct plan *plan, const struct trial *trial,
                                      const struct mend_input *input, struct arena *arena)
{
    struct mend_result mended = mend_shader(plan, input, arena);
    struct trial_result result = {mended.code, .why = mended.why};

    MEND_FOR_EACH_EVENT(event, &mended)
        result.has_changed |=
            event->kind == MEND_PASS_APPLIED && names_pass(trial, event->pass.index);
    return result;
}

struct trial_result trial_mend(const struct plan *plan, const struct trial *trial,
                               struct mend_input input, struct arena *arena)
{
    struct trial_result result = {input.code, .why = "out of memory"};
    struct settings settings = *plan->settings;
    struct database database = {0};
    struct plan *tried = NULL;

    settings.log.level = LOG_OFF;
    if (settings.values[SETTING_ONLY])
        settings.values[SETTING_ONLY] =
            cli_format(arena, "%s," TRIAL_ID, settings.values[SETTING_ONLY]);
    input.tools = cli_spirv_tools();
    input.glsl = cli_glsl_tools();
    if (database_add_database(&database, plan->database) &&
        database_add_text(&database, TRIAL_ID, trial_file(arena, trial, TRIAL_ID, NULL)))
        tried = plan_make(&database, &settings, plan->has_device ? &plan->device : NULL,
                          &plan->program);

    if (database.problems.count)
        result.why = cli_format(arena, "%s", database.problems.items[0].message);
    else if (tried)
        result = mend_under(tried, trial, &input, arena);
    plan_free(tried);
    database_free(&database);
    return result;
}
