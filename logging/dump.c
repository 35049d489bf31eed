/* The dump folder. Every file appears whole or not at all, and each line of the index in one write,
 * so processes can share a folder and what is there outlives the driver's crash. */
#include "logging/writers.h"

#include "base/os.h"
#include "base/path.h"
#include "ir/raw.h"
#include "logging/identity.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const status_names[] = {
    [MEND_UNCHANGED] = "unchanged",
    [MEND_CHANGED] = "changed",
    [MEND_GAVE_UP] = "given up",
    [MEND_REFUSED] = "refused",
};

static const char *dump_folder(const struct logged_shader *shader)
{
    return shader->logger->plan->dump_folder;
}

void dump_check(struct logged_shader *shader, os_error error)
{
    if (!error)
        return;
    bool told = atomic_exchange(&shader->logger->dump_failed, true);
    log_about(shader, told ? LOG_DEBUG : LOG_WARN,
              "cannot dump it to %s: %s; shaders are mended all the same", dump_folder(shader),
              os_error_text(error));
    shader->dump_failed = true;
}

static os_error save(struct logged_shader *shader, const char *suffix, const void *bytes,
                     size_t size, bool replace)
{
    const char *path = path_join(shader->arena, dump_folder(shader), "%016" PRIx64 "%s",
                                 logged_hash(shader), suffix);

    if (!path)
        return OS_NO_MEMORY;
    if (!replace && os_path_kind(path) != OS_PATH_MISSING)
        return 0;

    /* The folder may also have been removed since the last shader. */
    os_error error = os_replace_file(path, bytes, size);
    if (error != OS_MISSING)
        return error;
    error = os_make_folder(dump_folder(shader));
    return error ? error : os_replace_file(path, bytes, size);
}

/* A file that is there has these bytes, or else is somebody's edit of them, which must stay. */
void dump_original(struct logged_shader *shader)
{
    struct mend_bytes received = mend_input_bytes(shader->input);
    const char *suffix = shader->input->wgsl.text ? ".wgsl" : ".spv";

    dump_check(shader, save(shader, suffix, received.bytes, received.size, false));
}

static void put_entry_points(struct json_writer *json, struct code code)
{
    struct ir_raw all = ir_raw_start(code.words, code.size), first = all;
    struct ir_raw_entry entry;

    json_put_string(json, "stage",
                    ir_raw_next_entry(&first, &entry) ? ir_stage_name(entry.stage) : NULL);
    json_open_list(json, "entry_points");
    while (ir_raw_next_entry(&all, &entry)) {
        json_open_object(json, NULL);
        json_put_string(json, "name", entry.name);
        json_put_string(json, "stage", ir_stage_name(entry.stage));
        json_close(json);
    }
    json_close(json);
}

static void put_changes(struct json_writer *json, const struct mend_result *result)
{
    const char *replacement = NULL;

    json_open_list(json, "passes");
    MEND_FOR_EACH_EVENT(event, result) {
        struct text pass = {.arena = json->arena};

        if (event->kind == MEND_REPLACED)
            replacement = event->replacement->path;
        if (event->kind != MEND_PASS_APPLIED)
            continue;
        pass_choice_format(&pass, &event->pass);
        json_put_text(json, NULL, &pass);
    }
    json_close(json);

    json_open_list(json, "polyfills");
    MEND_FOR_EACH_EVENT(event, result) {
        if (event->kind != MEND_POLYFILL_APPLIED)
            continue;
        json_open_object(json, NULL);
        json_put_string(json, "instruction", polyfill_name(event->polyfill));
        json_put_string(json, "rule", event->polyfill->rule_id);
        json_close(json);
    }
    json_close(json);
    json_put_string(json, "replacement", replacement);
}

/* A live program may still add lines under an older plan. By these, bisect tells its steps apart.
 */
static void put_plan(struct json_writer *json, const struct plan *plan)
{
    const char *why = plan->dump_rule ? plan->dump_rule->why : NULL;

    if (why)
        json_put_format(json, "dump_rule", "%016" PRIx64, hash_bytes(why, strlen(why)));
    if (plan->awaits_launch)
        json_put_bool(json, "awaits_launch", true);
}

static os_error add_to_index(struct logged_shader *shader, const struct mend_result *result)
{
    const char *path = path_join(shader->arena, dump_folder(shader), "index.jsonl");
    struct text line = {.arena = shader->arena};
    struct json_writer json = {shader->arena};

    json_open_object(&json, NULL);
    json_put_format(&json, "hash", "%016" PRIx64, logged_hash(shader));
    json_put_number(&json, "size", mend_input_bytes(shader->input).size);
    json_put_string(&json, "status", status_names[result->status]);
    if (result->status == MEND_CHANGED)
        json_put_format(&json, "mended", "%016" PRIx64,
                        hash_bytes(result->code.words, result->code.size));
    if (result->why)
        json_put_string(&json, "why", result->why);
    put_entry_points(&json, result->code);
    put_changes(&json, result);
    put_plan(&json, shader->logger->plan);
    identity_put_json(&json, shader->logger->plan);
    json_finish(&json, JSON_ONE_LINE, &line);

    if (!path || line.failed)
        return OS_NO_MEMORY;
    return os_append_lines(path, line.bytes, line.length);
}

static void save_code(struct logged_shader *shader, const char *suffix, struct code code)
{
    dump_check(shader, save(shader, suffix, code.words, code.size, true));
}

/* A shader may have a result for each stage, and the next must not overwrite this one. */
static void save_for_stage(struct logged_shader *shader, struct code code)
{
    char suffix[32];

    snprintf(suffix, sizeof suffix, ".%016" PRIx64 ".spv", hash_bytes(code.words, code.size));
    save_code(shader, suffix, code);
}

void dump_result(struct logged_shader *shader, const struct mend_result *result)
{
    if (result->status == MEND_CHANGED) {
        if (shader->input->wgsl.text)
            save_code(shader, ".compiled.spv", result->compiled);
        if (shader->input->is_checked)
            save_for_stage(shader, result->code);
        save_code(shader, ".mended.spv", result->code);
    }
    dump_check(shader, add_to_index(shader, result));
}
