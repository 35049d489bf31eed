#include "logging/record.h"

#include "base/os.h"
#include "config/plan/plan.h"
#include "logging/identity.h"

#include <inttypes.h>
#include <time.h>

static const char *record_path(struct arena *arena)
{
    const char *folder = os_user_folder(arena, OS_USER_STATE);
    struct text path = {.arena = arena};

    if (folder)
        text_format(&path, "%s/" RECORD_PATH, folder);
    return path.bytes;
}

static void append_key(struct text *json, const char *key, const char *value)
{
    text_format(json, ", \"%s\": ", key);
    text_append_json_string(json, value);
}

static uint32_t count_shader_actions(const struct rule *rule)
{
    return rule->passes.count + rule->replacements.count + rule->polyfills.count;
}

static void append_rule(struct text *json, const struct plan *plan, uint32_t index)
{
    const struct plan_rule *planned = &plan->rules[index];
    const struct rule *rule = planned->rule;
    struct text reason = {.arena = json->arena};

    text_format(json, "{\"index\": %" PRIu32 ", \"shader_actions\": %" PRIu32, index,
                count_shader_actions(rule));
    append_key(json, "id", rule->id);
    if (!rule->built_in)
        append_key(json, "file", rule->place.file);
    if (!plan_rule_applies(planned)) {
        plan_explain_rule(plan, planned, &reason);
        append_key(json, "left_out", text_string(&reason));
    }
    text_format(json, "}");
}

/* A built-in rule for another driver is no news. */
static void append_rules(struct text *json, const struct plan *plan)
{
    const char *comma = "";

    text_format(json, ",\n \"rules\": [");
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        const struct plan_rule *planned = &plan->rules[i];

        if (planned->rule->built_in && !planned->rule->switched_at.file &&
            !plan_rule_applies(planned))
            continue;
        text_format(json, "%s", comma);
        append_rule(json, plan, i);
        comma = ",\n  ";
    }
    text_format(json, "]");
}

static void append_files(struct text *json, const struct database *database)
{
    text_format(json, ",\n \"files\": [");
    for (uint32_t i = 0; i < database->files.count; i++) {
        text_format(json, "%s", i ? ", " : "");
        text_append_json_string(json, database->files.items[i]);
    }
    text_format(json, "],\n \"problems\": [");
    for (uint32_t i = 0; i < database->problems.count; i++) {
        const struct problem *problem = &database->problems.items[i];

        text_format(json, "%s{\"line\": %" PRIu32, i ? ", " : "", problem->place.line);
        append_key(json, "file", problem->place.file);
        append_key(json, "message", problem->message);
        text_format(json, "}");
    }
    text_format(json, "]");
}

static void append_variables(struct text *json, const struct settings *settings)
{
    const char *comma = "";

    text_format(json, ",\n \"variables\": {");
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (!setting_table[i].variable || !settings->values[i])
            continue;
        text_format(json, "%s\"%s\": ", comma, setting_table[i].variable);
        text_append_json_string(json, settings->values[i]);
        comma = ", ";
    }
    text_format(json, "}");
}

static void compose(struct text *file, const struct plan *plan)
{
    const struct record head = {.rule_count = plan->rule_count};

    text_append(file, (const char *)&head, sizeof head);
    for (uint32_t i = 0; i < plan->rule_count; i++)
        text_append(file, (const char *)&head.changed, sizeof head.hits[0]);
    text_format(file, "{\"started\": %lld,\n ", (long long)time(NULL));
    identity_append_json(file, plan);
    append_variables(file, plan->settings);
    append_files(file, plan->database);
    append_rules(file, plan);
    text_format(file, "}\n");
    if (!file->failed) {
        struct record *record = (struct record *)file->bytes;
        memcpy(record->magic, RECORD_MAGIC, sizeof record->magic);
        record->size = (uint32_t)file->length;
    }
}

static os_error publish(const char *path, const struct text *file, void **mapping)
{
    os_error error = os_write_mapped_file(path, file->bytes, file->length, mapping);
    struct text folder = {.arena = file->arena};

    if (error != OS_MISSING)
        return error;
    text_append(&folder, path, (size_t)(strrchr(path, '/') - path));
    error = os_make_folder(text_string(&folder));
    return error ? error : os_write_mapped_file(path, file->bytes, file->length, mapping);
}

struct record *record_start(const struct plan *plan, size_t *size)
{
    struct arena arena = {0};
    struct text file = {.arena = &arena};
    const char *path = record_path(&arena);
    void *mapping = NULL;

    compose(&file, plan);
    os_error error = path && !file.failed ? publish(path, &file, &mapping) : 0;
    if (error)
        log_write(&plan->settings->log, LOG_DEBUG, "this run leaves no record in %s: %s", path,
                  os_error_text(error));
    *size = file.length;
    arena_free(&arena);
    return mapping;
}

void record_end(struct record *record, size_t size)
{
    if (record)
        os_unmap(record, size);
}

const char *record_description(const struct record *record, size_t size)
{
    if (size < sizeof *record || memcmp(record->magic, RECORD_MAGIC, sizeof record->magic) != 0 ||
        record->size != size || record->rule_count > (size - sizeof *record) / sizeof *record->hits)
        return NULL;
    return (const char *)(record->hits + record->rule_count);
}
