#include "cli/commands/show/table.h"

#include "base/os.h"
#include "cli/common/dump_index.h"
#include "cli/common/strings.h"
#include "ir/analysis/contents.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { HASH, STAGE, SIZE, SOURCE, CHANGES, COLUMN_COUNT };
enum { LONGEST_SOURCE = 120 };

struct row {
    const char *cells[COLUMN_COUNT];
};

static const char *or_dash(struct arena *arena, struct strings items)
{
    return items.count ? cli_printable(arena, strings_join(arena, items, ", ")) : "-";
}

static struct strings stages_of(struct arena *arena, const struct json *record)
{
    struct strings stages = {0};

    JSON_FOR_EACH(entry, record, "entry_points")
        if (json_string(entry, "stage"))
            strings_add_once(arena, &stages, json_string(entry, "stage"));
    return stages;
}

static struct strings changes_of(struct arena *arena, const struct json *record)
{
    const char *replacement = json_string(record, "replacement"), *why = json_string(record, "why");
    struct strings changes = {0};

    if (replacement)
        strings_add(arena, &changes, replacement);
    JSON_FOR_EACH(pass, record, "passes")
        if (pass->kind == JSON_STRING)
            strings_add(arena, &changes, pass->text);
    JSON_FOR_EACH(polyfill, record, "polyfills")
        if (json_string(polyfill, "instruction"))
            strings_add(
                arena, &changes,
                cli_format(arena, "a polyfill of %s", json_string(polyfill, "instruction")));
    if (why)
        strings_add(arena, &changes, cli_format(arena, "nothing (%s)", why));
    return changes;
}

/* Compilers put the name first, and the selector `source` matches it. */
static const char *source_of(struct arena *arena, const char *folder, uint64_t hash)
{
    struct arena scratch = {0};
    struct ir_contents contents;
    struct os_file file;
    const char *name = NULL;

    if (!os_read_regular_file(&scratch, cli_path(&scratch, folder, "%016" PRIx64 ".spv", hash),
                              CODE_FILE_LIMIT, &file)) {
        ir_contents_gather(&contents, (const uint32_t *)file.bytes, file.size);
        name = ir_contents_next_string(&contents.strings);
    }
    name = name && *name ? cli_printable(arena, cli_format(&scratch, "%.*s", LONGEST_SOURCE, name))
                         : "-";
    arena_free(&scratch);
    return name;
}

static struct row row_of(struct arena *arena, const char *folder, const struct dump_record *record)
{
    const struct json *json = json_parse_text(arena, record->json);

    return (struct row){{
        [HASH] = cli_hash(arena, record->hash),
        [STAGE] = or_dash(arena, stages_of(arena, json)),
        [SIZE] = cli_format(arena, "%" PRIu64, json_number(json, "size")),
        [SOURCE] = source_of(arena, folder, record->hash),
        [CHANGES] = or_dash(arena, changes_of(arena, json)),
    }};
}

struct place {
    uint64_t hash;
    size_t index;
};

static int by_hash_then_index(const void *left, const void *right)
{
    const struct place *a = left, *b = right;

    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
                              : (a->index > b->index) - (a->index < b->index);
}

/* For each record, whether it is the latest of its shader. */
static const bool *find_latest(struct arena *arena, struct dump_index index)
{
    struct place *places = cli_allocate(arena, index.count, sizeof *places);
    bool *is_latest = cli_allocate(arena, index.count, sizeof *is_latest);

    for (size_t i = 0; i < index.count; i++)
        places[i] = (struct place){index.records[i].hash, i};
    qsort(places, index.count, sizeof *places, by_hash_then_index);
    for (size_t i = 0; i < index.count; i++)
        is_latest[places[i].index] = i + 1 == index.count || places[i + 1].hash != places[i].hash;
    return is_latest;
}

static void print_rows(const struct row *rows, size_t count)
{
    int widths[COLUMN_COUNT] = {0};

    for (size_t i = 0; i < count; i++) {
        for (unsigned column = 0; column < COLUMN_COUNT; column++)
            widths[column] = MAX(widths[column], (int)strlen(rows[i].cells[column]));
    }
    for (const struct row *row = rows; row < rows + count; row++)
        printf("%-*s  %-*s  %*s  %-*s  %s\n", widths[HASH], row->cells[HASH], widths[STAGE],
               row->cells[STAGE], widths[SIZE], row->cells[SIZE], widths[SOURCE],
               row->cells[SOURCE], row->cells[CHANGES]);
}

enum exit_status show_table(struct arena *arena, const char *folder)
{
    const char *path = cli_path(arena, folder, "index.jsonl");
    struct dump_index index = dump_index_read(arena, path);

    if (index.why_unread)
        return cli_error("cannot read %s: %s", path, index.why_unread);
    if (!index.count)
        return cli_error("%s is no dump: it has no index.jsonl that lists a shader", folder);

    const bool *is_latest = find_latest(arena, index);
    struct row *rows = cli_allocate(arena, index.count + 1, sizeof *rows);
    size_t count = 0;

    rows[count++] = (struct row){{"hash", "stage", "size", "source", "changed by"}};
    for (size_t i = 0; i < index.count; i++) {
        if (is_latest[i])
            rows[count++] = row_of(arena, folder, &index.records[i]);
    }
    print_rows(rows, count);
    return EXIT_DONE;
}
