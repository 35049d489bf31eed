/* From operands to shaders' files. */
#include "base/os.h"
#include "base/path.h"
#include "cli/common/audit/session.h"
#include "cli/common/dump_index.h"
#include "cli/common/run_identity.h"

#include <stdlib.h>

struct audit_sources {
    struct audit_source *first, *last;
    size_t count;

    /* Of the dump that is open. */
    const char *dump;
    const struct dump_specializations *specializations;
    struct dump_index index; /* in the order of the hashes */
    struct arena index_arena;
    const struct program *program; /* the last that was found */
};

/* A dump has a shader as it was received in HASH.spv or HASH.wgsl, and what became of it in
 * HASH.SOMETHING.spv. */
static bool is_shader(const char *name)
{
    uint64_t hash;

    if (!text_ends_with(name, ".spv") && !text_ends_with(name, ".wgsl"))
        return false;
    return strchr(name, '.') == strrchr(name, '.') || !dump_hash_in_name(name, &hash);
}

static int compare_records(const void *a, const void *b)
{
    const struct dump_record *x = a, *y = b;

    return (x->hash > y->hash) - (x->hash < y->hash);
}

/* Files of one dump mostly follow each other, so only the last is kept open. */
static void open_dump(struct audit_sources *sources, struct arena *arena, const char *folder)
{
    if (sources->dump && !strcmp(sources->dump, folder))
        return;

    struct dump_specializations *specializations = cli_allocate(arena, 1, sizeof *specializations);
    *specializations = dump_specializations_read(arena, folder, &(struct log){.level = LOG_WARN});
    sources->specializations = specializations;

    arena_free(&sources->index_arena);
    sources->dump = cli_format(&sources->index_arena, "%s", folder);

    const char *path = cli_path(&sources->index_arena, folder, "index.jsonl");
    sources->index = dump_index_read(&sources->index_arena, path);
    if (sources->index.why_unread)
        log_write(&(struct log){.level = LOG_WARN}, LOG_WARN,
                  "cannot read %s: %s; the shaders' program is unknown", path,
                  sources->index.why_unread);
    if (sources->index.count)
        qsort(sources->index.records, sources->index.count, sizeof *sources->index.records,
              compare_records);
}

/* Rules may match the program that has handed the shader over. */
static const struct program *program_of(struct audit_sources *sources, struct arena *arena,
                                        uint64_t hash)
{
    struct dump_index index = sources->index;
    const struct dump_record *record = index.count
                                           ? bsearch(&(struct dump_record){hash}, index.records,
                                                     index.count, sizeof *record, compare_records)
                                           : NULL;
    struct arena scratch = {0};

    if (!record)
        return NULL;

    struct program program = run_identity_program(json_parse_text(&scratch, record->json));
    arena_free(&scratch);
    if (!sources->program || memcmp(sources->program, &program, sizeof program) != 0)
        sources->program = memcpy(cli_allocate(arena, 1, sizeof program), &program, sizeof program);
    return sources->program;
}

static void add_file(struct audit_sources *sources, struct arena *arena, const char *path)
{
    struct audit_source *source = cli_allocate(arena, 1, sizeof *source);
    struct arena scratch = {0};
    uint64_t hash;

    source->path = path;
    if (dump_hash_in_name(path, &hash)) {
        source->hash = hash;
        open_dump(sources, arena, cli_checked(path_folder(&scratch, path)));
        source->program = program_of(sources, arena, hash);
        source->specializations = sources->specializations;
    }
    arena_free(&scratch);
    *(sources->last ? &sources->last->next : &sources->first) = source;
    sources->last = source;
    sources->count++;
}

static bool add_folder(struct audit_sources *sources, struct arena *arena, const char *folder)
{
    struct arena scratch = {0};
    struct os_listing listing = {0};
    os_error error = os_list_folder(&scratch, folder, &listing);
    size_t before = sources->count;

    for (size_t i = 0; !error && i < listing.count; i++) {
        const char *name = listing.names[i];

        /* Reading a pipe would block. */
        if (is_shader(name) &&
            os_path_kind(cli_path(&scratch, folder, "%s", name)) != OS_PATH_OTHER)
            add_file(sources, arena, cli_path(arena, folder, "%s", name));
    }
    arena_free(&scratch);
    if (error)
        cli_error("cannot read %s: %s", folder, os_error_text(error));
    else if (sources->count == before)
        cli_error("%s holds no .spv or .wgsl file; see 'shadermend run --dump'", folder);
    return sources->count > before;
}

bool audit_sources_find(struct arena *arena, const char *const *paths, size_t count,
                        struct audit_source **first, size_t *found)
{
    struct audit_sources sources = {0};
    bool are_all_good = true;

    for (size_t i = 0; i < count; i++) {
        enum os_path_kind kind = os_path_kind(paths[i]);

        if (kind == OS_PATH_FOLDER) {
            are_all_good &= add_folder(&sources, arena, paths[i]);
        } else if (kind == OS_PATH_MISSING && !strchr(path_base_name(paths[i]), '.')) {
            cli_error("cannot find %s; a dump appears with the first shader that reaches the "
                      "layer, see 'shadermend doctor --last'",
                      paths[i]);
            are_all_good = false;
        } else {
            add_file(&sources, arena, paths[i]);
        }
    }
    arena_free(&sources.index_arena);
    *first = sources.first;
    *found = sources.count;
    return are_all_good;
}

const char *audit_source_record(struct arena *arena, const struct audit_source *source,
                                struct code mended)
{
    if (!source->hash)
        return NULL;

    struct arena scratch = {0};
    const char *folder = cli_checked(path_folder(&scratch, source->path)), *found = NULL;
    struct dump_index index = dump_index_read(&scratch, cli_path(&scratch, folder, "index.jsonl"));
    bool found_has_made = false;

    for (size_t i = 0; i < index.count; i++) {
        const char *line = index.records[i].json;

        if (index.records[i].hash != source->hash)
            continue;

        bool has_made = dump_record_has_made(json_parse_text(&scratch, line), mended);
        if (has_made >= found_has_made) {
            found = line;
            found_has_made = has_made;
        }
    }
    found = found ? cli_format(arena, "%s", found) : NULL;
    arena_free(&scratch);
    return found;
}
