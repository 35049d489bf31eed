#include "cli/common/dump_specializations.h"

#include "base/json.h"
#include "base/parse.h"
#include "cli/frame/command.h"
#include "logging/specializations.h"

#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* --- One line --- */

static bool read_constant(struct arena *arena, const struct json *json,
                          struct dump_constant *constant)
{
    const struct json *id = json_member(json, "id");
    const char *digits = json_string(json, "bytes");

    if (!id || id->kind != JSON_NUMBER || !parse_number(id->text, &constant->id) || !digits ||
        strlen(digits) % 2)
        return false;
    constant->size = (uint32_t)(strlen(digits) / 2);

    uint8_t *bytes = cli_allocate(arena, constant->size, 1);
    for (size_t i = 0; digits[i]; i++) {
        int digit = parse_digit(digits[i]);

        if (digit < 0)
            return false;
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | digit);
    }
    constant->bytes = bytes;
    return true;
}

static enum ir_stage stage_named(const char *name)
{
    for (unsigned i = 0; name && i < IR_STAGE_COUNT; i++) {
        if (!strcmp(ir_stage_names[i], name))
            return 1u << i;
    }
    return 0;
}

/* What is wrong with it, or NULL. */
static const char *read_set(struct arena *arena, const struct json *json,
                            struct dump_specialization *set)
{
    const char *hash = json_string(json, "hash"), *entry_point = json_string(json, "entry_point");
    const struct json *list = json_member(json, "constants");
    size_t count = 0;

    if (!json)
        return "it is torn, or is not JSON";
    if (!hash || !parse_hash(hash, &set->hash))
        return "\"hash\" is not 16 hexadecimal digits";
    set->stage = stage_named(json_string(json, "stage"));
    if (!entry_point || !set->stage)
        return "it does not name an \"entry_point\" and a \"stage\"";
    if (!list || list->kind != JSON_LIST)
        return "\"constants\" is not a list";

    JSON_FOR_EACH(item, json, "constants")
        count++;
    struct dump_constant *constants = cli_allocate(arena, count, sizeof *constants);
    JSON_FOR_EACH(item, json, "constants") {
        if (!read_constant(arena, item, &constants[set->constant_count++]))
            return "a constant lacks a number \"id\" or hexadecimal \"bytes\"";
    }
    set->constants = constants;
    set->entry_point = cli_format(arena, "%s", entry_point);
    return NULL;
}

/* --- Order --- */

static int compare_entry_points(const struct dump_specialization *a,
                                const struct dump_specialization *b)
{
    if (a->hash != b->hash)
        return COMPARE(a->hash, b->hash);
    return a->stage != b->stage ? COMPARE(a->stage, b->stage)
                                : strcmp(a->entry_point, b->entry_point);
}

static int compare_sets(const void *a, const void *b)
{
    const struct dump_specialization *first = a, *second = b;
    int order = compare_entry_points(first, second);

    return order ? order : COMPARE(first->line, second->line);
}

static bool have_same_constants(const struct dump_specialization *a,
                                const struct dump_specialization *b)
{
    bool same = a->constant_count == b->constant_count;

    for (uint32_t i = 0; same && i < a->constant_count; i++) {
        const struct dump_constant *first = &a->constants[i], *second = &b->constants[i];

        same = first->id == second->id && first->size == second->size &&
               !memcmp(first->bytes, second->bytes, first->size);
    }
    return same;
}

/* Processes that share the folder at one time may each write a set. Returns the new count. */
static size_t remove_repeats(struct dump_specialization *sets, size_t count)
{
    size_t kept = 0, first = 0; /* of the entry point in hand */

    for (size_t i = 0; i < count; i++) {
        if (compare_entry_points(&sets[first], &sets[i]))
            first = kept;
        size_t same = first;
        while (same < kept && !have_same_constants(&sets[same], &sets[i]))
            same++;
        if (same == kept)
            sets[kept++] = sets[i];
    }
    return kept;
}

/* --- The file --- */

/* Ends each line with a NUL, and returns how many there are. A power cut may leave a run of NULs,
 * which become spaces. */
static size_t split_lines(struct os_file file)
{
    size_t count = 1;

    for (char *at = file.bytes; at < file.bytes + file.size; at++) {
        count += *at == '\n';
        if (*at == '\n' || !*at)
            *at = *at ? '\0' : ' ';
    }
    return count;
}

static struct dump_specializations read_lines(struct arena *arena, struct os_file file,
                                              const char *path, const struct log *log)
{
    size_t line_count = split_lines(file), count = 0;
    struct dump_specialization *sets = cli_allocate(arena, line_count, sizeof *sets);
    const char *text = file.bytes;

    for (uint32_t line = 1; line <= line_count; line++, text += strlen(text) + 1) {
        struct arena scratch = {0};

        if (!text[strspn(text, " \t\r")])
            continue;
        sets[count] = (struct dump_specialization){.line = line};
        const char *why = read_set(arena, json_parse_text(&scratch, text), &sets[count]);
        if (why)
            log_write(log, LOG_WARN, "%s:%u: %s; the line is left out", path, line, why);
        count += !why;
        arena_free(&scratch);
    }
    qsort(sets, count, sizeof *sets, compare_sets);
    return (struct dump_specializations){sets, remove_repeats(sets, count)};
}

struct dump_specializations dump_specializations_read(struct arena *arena, const char *folder,
                                                      const struct log *log)
{
    struct arena scratch = {0};
    const char *path = cli_path(&scratch, folder, SPECIALIZATIONS_FILE);
    struct dump_specializations all = {0};
    struct os_file file;
    os_error error = os_read_regular_file(&scratch, path, SPECIALIZATIONS_FILE_LIMIT, &file);

    if (!error)
        all = read_lines(arena, file, path, log);
    else if (error != OS_MISSING)
        log_write(log, LOG_WARN, "cannot read %s: %s; constants keep their defaults", path,
                  os_error_text(error));
    arena_free(&scratch);
    return all;
}

struct dump_specializations dump_specializations_find(struct dump_specializations all,
                                                      uint64_t hash, const char *entry_point,
                                                      enum ir_stage stage)
{
    const struct dump_specialization key = {hash, entry_point, stage};
    struct dump_specializations found = {0};
    size_t first = 0;

    /* An audit asks for each shader, and a game has tens of thousands. */
    for (size_t end = all.count; first < end;) {
        size_t middle = first + (end - first) / 2;

        if (compare_entry_points(&all.sets[middle], &key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < all.count && !compare_entry_points(&key, &all.sets[i]); i++) {
        if (!found.count++)
            found.sets = &all.sets[i];
    }
    return found;
}
