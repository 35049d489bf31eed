/* The dump folder. Every file appears whole or not at all, and each line of the index in one write,
 * so processes can share a folder and what is there outlives the driver's crash. */
#include "mend/mender.h"

#include "base/os.h"
#include "ir/raw.h"
#include "mend/identity.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const status_names[] = {
    [MEND_UNCHANGED] = "unchanged",
    [MEND_CHANGED] = "changed",
    [MEND_GAVE_UP] = "given up",
    [MEND_REFUSED] = "refused",
};

static const char *dump_folder(const struct mending *mending)
{
    return mending->input->is_query ? NULL : mending->mender->plan->dump_folder;
}

/* A full disk would otherwise cost a warning for each of a game's shaders. */
static void check(struct mending *mending, os_error error)
{
    if (!error)
        return;
    bool told = atomic_exchange(&mending->mender->state->dump_failed, true);
    mending_log(mending, told ? LOG_DEBUG : LOG_WARN,
                "cannot dump it to %s: %s; shaders are mended all the same", dump_folder(mending),
                os_error_text(error));
    mending->incomplete |= mending->mender->offline;
}

static os_error save(struct mending *mending, const char *suffix, const void *bytes, size_t size,
                     bool replace)
{
    struct text path = {.arena = mending->arena};

    text_format(&path, "%s/%016" PRIx64 "%s", dump_folder(mending), mending_hash(mending), suffix);
    if (path.failed)
        return OS_NO_MEMORY;
    if (!replace && os_path_kind(path.bytes) != OS_PATH_MISSING)
        return 0;

    /* The folder may also have been removed since the last shader. */
    os_error error = os_replace_file(path.bytes, bytes, size);
    if (error != OS_MISSING)
        return error;
    error = os_make_folder(dump_folder(mending));
    return error ? error : os_replace_file(path.bytes, bytes, size);
}

/* A file that is there has these bytes, or else is somebody's edit of them, which must stay. */
void dump_original(struct mending *mending)
{
    struct received received = mending_received(mending);
    const char *suffix = mending_is_wgsl(mending) ? ".wgsl" : ".spv";

    if (dump_folder(mending))
        check(mending, save(mending, suffix, received.bytes, received.size, false));
}

static void append_entry_points(struct text *line, struct code code)
{
    struct ir_raw all = ir_raw_start(code.words, code.size), first = all;
    struct ir_raw_entry entry;

    text_format(line, ", \"stage\": ");
    text_append_json_string(line,
                            ir_raw_next_entry(&first, &entry) ? ir_stage_name(entry.stage) : NULL);
    text_format(line, ", \"entry_points\": [");
    for (const char *comma = ""; ir_raw_next_entry(&all, &entry); comma = ", ") {
        text_format(line, "%s{\"name\": ", comma);
        text_append_json_string(line, entry.name);
        text_format(line, ", \"stage\": \"%s\"}", ir_stage_name(entry.stage));
    }
    text_format(line, "]");
}

static void append_means(struct text *line, const struct mending *mending)
{
    text_format(line, ", \"passes\": [");
    for (unsigned i = 0, listed = 0; i < pass_count; i++) {
        struct text pass = {.arena = line->arena};

        if (!pass_set_has(&mending->applied, i))
            continue;
        mending_append_pass(mending, i, &pass);
        text_format(line, "%s", listed++ ? ", " : "");
        text_append_json_string(line, text_string(&pass));
        line->failed |= pass.failed;
    }
    text_format(line, "], \"polyfills\": [");
    for (uint32_t i = 0; i < mending->polyfill_count; i++) {
        text_format(line, "%s{\"instruction\": \"%s\", \"rule\": ", i ? ", " : "",
                    ir_op_name(mending->polyfills[i]->op));
        text_append_json_string(line, mending->polyfills[i]->rule_id);
        text_format(line, "}");
    }
    text_format(line, "], \"replacement\": ");
    text_append_json_string(line, mending->replacement ? mending->replacement->path : NULL);
}

static os_error add_to_index(struct mending *mending, const struct mend_result *result)
{
    struct text path = {.arena = mending->arena}, line = {.arena = mending->arena};

    text_format(&line, "{\"hash\": \"%016" PRIx64 "\", \"size\": %zu, \"status\": \"%s\"",
                mending_hash(mending), mending_received(mending).size,
                status_names[result->status]);
    if (result->status == MEND_CHANGED)
        text_format(&line, ", \"mended\": \"%016" PRIx64 "\"",
                    hash_bytes(result->code.words, result->code.size));
    if (result->why) {
        text_format(&line, ", \"why\": ");
        text_append_json_string(&line, result->why);
    }
    append_entry_points(&line, result->code);
    append_means(&line, mending);
    text_format(&line, ", ");
    identity_append_json(&line, mending->mender->plan);
    text_format(&line, "}\n");

    text_format(&path, "%s/index.jsonl", dump_folder(mending));
    if (path.failed || line.failed)
        return OS_NO_MEMORY;
    return os_append_file(path.bytes, line.bytes, line.length);
}

static void save_code(struct mending *mending, const char *suffix, struct code code)
{
    check(mending, save(mending, suffix, code.words, code.size, true));
}

/* A shader with overrides has a result for each stage, and the next must not overwrite this one. */
static void save_for_stage(struct mending *mending, struct code code)
{
    char suffix[32];

    snprintf(suffix, sizeof suffix, ".%016" PRIx64 ".spv", hash_bytes(code.words, code.size));
    save_code(mending, suffix, code);
}

void dump_result(struct mending *mending, const struct mend_result *result)
{
    if (!dump_folder(mending))
        return;
    if (result->status == MEND_CHANGED) {
        if (mending_is_wgsl(mending))
            save_code(mending, ".compiled.spv", mending->original);
        if (mending->input->is_checked)
            save_for_stage(mending, result->code);
        save_code(mending, ".mended.spv", result->code);
    }
    check(mending, add_to_index(mending, result));
}
