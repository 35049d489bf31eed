#include "logging/record.h"

#include "config/plan/plan.h"
#include "logging/identity.h"
#include "logging/record_folder.h"

#include <stdlib.h>
#include <time.h>

struct record {
    bool is_live;
    struct os_lock lock; /* in live mode, where a reload changes the next three members */
    const struct plan *plan;
    struct record_head *head; /* mapped */
    size_t size;

    atomic_uint users;
    uint64_t started;
    atomic_uint
        totals[RECORD_TOTAL_COUNT]; /* for the next file, since the mapping cannot be read */
    char path[];
};

/* --- The file --- */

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
        if (settings->values[i] && settings_name(settings, i))
            json_put_string(json, settings_name(settings, i), settings->values[i]);
    }
    json_close(json);
}

static void put_description(struct text *file, const struct plan *plan)
{
    const struct settings *settings = plan->settings;
    struct json_writer json = {file->arena};

    json_open_object(&json, NULL);
    json_put_bool(&json, "live", settings->live);
    json_put_bool(&json, "sees_shaders",
                  plan->sees_shaders || settings->live || settings->watches_nan);
    identity_put_json(&json, plan);
    put_variables(&json, settings);
    put_files(&json, plan->database);
    put_rules(&json, plan);
    json_finish(&json, JSON_ONE_LINE, file);
}

/* With all counts at 0. Returns the head of `file`, or NULL if memory has run out. */
static struct record_head *compose(struct text *file, const struct plan *plan, uint64_t started)
{
    static const char zeros[sizeof(struct record_head)];

    text_append(file, zeros, offsetof(struct record_head, hits));
    for (uint32_t i = 0; i < plan->rule_count; i++)
        text_append(file, zeros, sizeof(atomic_uint));
    put_description(file, plan);
    if (file->failed)
        return NULL;

    struct record_head *head = (struct record_head *)file->bytes;
    memcpy(head->magic, RECORD_MAGIC, sizeof head->magic);
    head->size = (uint32_t)file->length;
    head->rule_count = plan->rule_count;
    head->started = started;
    return head;
}

/* --- The run --- */

static void lock(struct record *record)
{
    if (record->is_live)
        os_lock_acquire(&record->lock);
}

static void unlock(struct record *record)
{
    if (record->is_live)
        os_lock_release(&record->lock);
}

static struct record *start_in(struct arena *arena, const char *folder, const struct plan *plan)
{
    struct text file = {.arena = arena};
    uint64_t now = (uint64_t)time(NULL);
    const char *path;
    void *mapping;
    os_error error = compose(&file, plan, now) ? record_folder_add(folder, &file, &path, &mapping)
                                               : OS_NO_MEMORY;

    if (error) {
        log_write(&plan->settings->log, LOG_DEBUG, "this run leaves no record in %s: %s", folder,
                  os_error_text(error));
        return NULL;
    }
    struct record *record = malloc(sizeof *record + strlen(path) + 1);
    if (!record) {
        os_unmap(mapping, file.length);
        return NULL;
    }
    *record = (struct record){plan->settings->live, .plan = plan, .head = mapping,
                              .size = file.length,  .users = 1,   .started = now};
    memcpy(record->path, path, strlen(path) + 1);
    return record;
}

struct record *record_start(const struct plan *plan)
{
    struct arena arena = {0};
    const char *folder = os_user_folder(&arena, OS_USER_STATE);
    struct record *record = folder ? start_in(&arena, folder, plan) : NULL;

    arena_free(&arena);
    return record;
}

/* If no new file can be written, the totals go on in the old one. */
void record_continue(struct record *record, const struct plan *plan)
{
    struct arena arena = {0};
    struct text file = {.arena = &arena};
    struct record_head *head = compose(&file, plan, record->started);
    void *mapping;

    record->users++;
    lock(record);
    record->totals[RECORD_RELOADS]++;
    for (unsigned i = 0; head && i < RECORD_TOTAL_COUNT; i++)
        head->totals[i] = record->totals[i];
    if (head && !record_folder_replace(record->path, &file, &mapping)) {
        os_unmap(record->head, record->size);
        record->plan = plan;
        record->head = mapping;
        record->size = file.length;
    } else {
        record->plan = NULL;
        os_count(&record->head->totals[RECORD_RELOADS]);
    }
    unlock(record);
    arena_free(&arena);
}

void record_end(struct record *record)
{
    if (--record->users)
        return;
    os_count(&record->head->ended);
    os_unmap(record->head, record->size);
    free(record);
}

void record_count(struct record *record, enum record_total total)
{
    lock(record);
    record->totals[total]++;
    os_count(&record->head->totals[total]);
    unlock(record);
}

void record_count_for_plan(struct record *record, const struct plan *plan,
                           enum record_plan_count count)
{
    lock(record);
    if (record->plan == plan)
        os_count(&record->head->plan_counts[count]);
    unlock(record);
}

void record_count_hits(struct record *record, const struct plan *plan, const struct shader *shader,
                       const struct selection *done)
{
    lock(record);
    if (record->plan == plan)
        plan_count_hits(plan, shader, done, record->head->hits);
    unlock(record);
}
