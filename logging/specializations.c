#include "logging/specializations.h"

#include "base/json.h"
#include "base/path.h"
#include "ir/raw.h"
#include "logging/writers.h"

#include <inttypes.h>
#include <stdlib.h>

/* --- The shader's constants --- */

/* Counts them, and lists them too unless `ids` is NULL. */
static uint32_t find_ids(struct code code, uint32_t *ids)
{
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    uint32_t count = 0;

    while (ir_raw_next(&raw) && raw.opcode != SpvOpFunction) {
        if (raw.opcode != SpvOpDecorate || raw.count < 4 || raw.words[2] != SpvDecorationSpecId)
            continue;
        if (ids)
            ids[count] = raw.words[3];
        count++;
    }
    return count;
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

struct dumped_constants dumped_constants_of(struct logged_shader *shader,
                                            const struct mend_result *result)
{
    if (!shader->logger->plan->dump_folder)
        return (struct dumped_constants){0};
    if (shader->input->wgsl.text && result->awaits_pipeline)
        return (struct dumped_constants){logged_hash(shader), .takes_any_id = true};

    uint32_t count = find_ids(shader->input->code, NULL);
    uint32_t *ids = count ? arena_allocate(shader->arena, count * sizeof *ids) : NULL;
    if (!ids)
        return (struct dumped_constants){0};
    find_ids(shader->input->code, ids);
    qsort(ids, count, sizeof *ids, compare_ids);
    return (struct dumped_constants){logged_hash(shader), ids, count};
}

/* --- Each set once --- */

struct line {
    struct known_specializations *known;
    const char *text;
    size_t length; /* without its line break */
    bool is_new;
};

/* The length of the part that names the entry point; 0 for a line that is torn. In a string the
 * key's quotes would be escaped. */
static size_t length_of_start(const struct line *line)
{
    static const char key[] = "\"constants\"";

    if (line->length < 2 || memcmp(line->text + line->length - 2, "]}", 2) != 0)
        return 0;
    for (size_t at = 0; at + sizeof key <= line->length; at++) {
        if (!memcmp(line->text + at, key, sizeof key - 1))
            return at;
    }
    return 0;
}

static void remember(struct job *job, void *data)
{
    struct line *line = data;
    struct known_specializations *known = line->known;
    uint64_t whole = hash_bytes(line->text, line->length);
    size_t start = length_of_start(line);

    if (!start || map_get(&known->lines, whole).number)
        return;
    union map_value *count = map_at(job, &known->counts, hash_bytes(line->text, start));
    if (count->number >= SPECIALIZATIONS_PER_ENTRY_POINT)
        return;
    map_at(job, &known->lines, whole)->number = 1;
    count->number++;
    line->is_new = true;
}

/* A set is always written as the same bytes, so earlier launches' lines need no parsing. */
static void remember_file(struct known_specializations *known, const char *path)
{
    struct arena scratch = {0};
    struct os_file file;

    if (os_read_regular_file(&scratch, path, SPECIALIZATIONS_FILE_LIMIT, &file))
        file.size = 0;
    for (size_t at = 0; at < file.size;) {
        struct line line = {known, file.bytes + at, strcspn(file.bytes + at, "\n")};

        job_run(&known->job, remember, &line);
        at += line.length + 1;
    }
    arena_free(&scratch);
}

static bool is_new(struct known_specializations *known, const char *path, const struct text *text)
{
    struct line line = {known, text->bytes, text->length - 1};

    os_lock_acquire(&known->lock);
    if (!known->has_read_file)
        remember_file(known, path);
    known->has_read_file = true;
    job_run(&known->job, remember, &line);
    os_lock_release(&known->lock);
    return line.is_new;
}

/* --- The line --- */

static int compare_values(const void *a, const void *b)
{
    return compare_ids(&((const struct wgsl_override_value *)a)->id,
                       &((const struct wgsl_override_value *)b)->id);
}

static void put_value(struct json_writer *json, const struct wgsl_override_value *value)
{
    struct text digits = {.arena = json->arena};

    for (size_t i = 0; i < value->size; i++)
        text_format(&digits, "%02x", ((const uint8_t *)value->bytes)[i]);
    json_open_object(json, NULL);
    json_put_number(json, "id", value->id);
    json_put_text(json, "bytes", &digits);
    json_close(json);
}

void log_specialization(struct logger *logger, struct arena *arena,
                        const struct dumped_constants *shader, const char *entry_point,
                        enum ir_stage stage, struct wgsl_override_value *values, uint32_t count)
{
    const char *path = path_join(arena, logger->plan->dump_folder, SPECIALIZATIONS_FILE);
    struct logged_shader logged = {logger, .arena = arena, .hash = shader->hash};
    struct json_writer json = {arena};
    struct text line = {.arena = arena};

    if (count)
        qsort(values, count, sizeof *values, compare_values);
    json_open_object(&json, NULL);
    json_put_format(&json, "hash", "%016" PRIx64, shader->hash);
    json_put_string(&json, "entry_point", entry_point);
    json_put_string(&json, "stage", ir_stage_name(stage));
    json_open_list(&json, "constants");
    /* Programs give all stages one list. Values that this shader ignores would make equal sets
     * differ. */
    for (uint32_t i = 0; i < count; i++) {
        if (shader->takes_any_id ||
            bsearch(&values[i].id, shader->ids, shader->count, sizeof *shader->ids, compare_ids))
            put_value(&json, &values[i]);
    }
    json_finish(&json, JSON_ONE_LINE, &line);

    if (!path || line.failed)
        dump_check(&logged, OS_NO_MEMORY);
    else if (is_new(&logger->specializations, path, &line))
        dump_check(&logged, os_append_lines(path, line.bytes, line.length));
}
