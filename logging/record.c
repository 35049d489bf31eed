#include "logging/record.h"

#include "base/os.h"
#include "base/path.h"
#include "config/plan/plan.h"
#include "logging/identity.h"

#include <inttypes.h>
#include <time.h>

static uint32_t count_shader_actions(const struct rule *rule)
{
    return rule->passes.count + rule->replacements.count + rule->polyfills.count;
}

static void put_rule(struct json_writer *json, const struct plan *plan, uint32_t index)
{
    const struct plan_rule *planned = &plan->rules[index];
    const struct rule *rule = planned->rule;
    struct text reason = {.arena = json->arena};

    json_open_object(json, NULL);
    json_put_number(json, "index", index);
    json_put_number(json, "shader_actions", count_shader_actions(rule));
    json_put_string(json, "id", rule->id);
    if (!rule->built_in)
        json_put_string(json, "file", rule->place.file);
    if (!plan_rule_applies(planned)) {
        plan_explain_rule(plan, planned, &reason);
        json_put_text(json, "left_out", &reason);
    }
    json_close(json);
}

/* A built-in rule for another driver is no news. */
static void put_rules(struct json_writer *json, const struct plan *plan)
{
    json_open_list(json, "rules");
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        const struct plan_rule *planned = &plan->rules[i];

        if (!planned->rule->built_in || planned->rule->switched_at.file ||
            plan_rule_applies(planned))
            put_rule(json, plan, i);
    }
    json_close(json);
}

static void put_files(struct json_writer *json, const struct database *database)
{
    json_put_strings(json, "files", database->files.items, database->files.count);
    json_open_list(json, "problems");
    VECTOR_FOR_EACH(const struct problem, problem, &database->problems) {
        json_open_object(json, NULL);
        json_put_number(json, "line", problem->place.line);
        json_put_string(json, "file", problem->place.file);
        json_put_string(json, "message", problem->message);
        json_close(json);
    }
    json_close(json);
}

static void put_variables(struct json_writer *json, const struct settings *settings)
{
    json_open_object(json, "variables");
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (setting_table[i].variable && settings->values[i])
            json_put_string(json, setting_table[i].variable, settings->values[i]);
    }
    json_close(json);
}

static void compose(struct text *file, const struct plan *plan)
{
    const struct record head = {.rule_count = plan->rule_count};
    struct json_writer json = {file->arena};

    text_append(file, (const char *)&head, sizeof head);
    for (uint32_t i = 0; i < plan->rule_count; i++)
        text_append(file, (const char *)&head.changed, sizeof head.hits[0]);

    json_open_object(&json, NULL);
    json_put_number(&json, "started", (uint64_t)time(NULL));
    identity_put_json(&json, plan);
    put_variables(&json, plan->settings);
    put_files(&json, plan->database);
    put_rules(&json, plan);
    json_finish(&json, JSON_ONE_LINE, file);
    if (!file->failed) {
        struct record *record = (struct record *)file->bytes;
        memcpy(record->magic, RECORD_MAGIC, sizeof record->magic);
        record->size = (uint32_t)file->length;
    }
}

static os_error publish(const char *path, const struct text *file, void **mapping)
{
    os_error error = os_write_mapped_file(path, file->bytes, file->length, mapping);

    if (error != OS_MISSING)
        return error;
    const char *folder = path_folder(file->arena, path);
    error = folder ? os_make_folder(folder) : OS_NO_MEMORY;
    return error ? error : os_write_mapped_file(path, file->bytes, file->length, mapping);
}

struct record *record_start(const struct plan *plan, size_t *size)
{
    struct arena arena = {0};
    struct text file = {.arena = &arena};
    const char *path = path_join(&arena, os_user_folder(&arena, OS_USER_STATE), RECORD_PATH);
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
