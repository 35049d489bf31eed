#include "config/plan/stamp.h"

#include "base/os.h"
#include "base/path.h"

static void add_name(uint64_t *stamp, const char *name)
{
    *stamp = hash_mix(*stamp, hash_bytes(name, strlen(name)));
}

static void add_file(uint64_t *stamp, const char *path)
{
    *stamp = hash_mix(*stamp, path ? os_file_stamp(path) : 0);
}

static void add_files(uint64_t *stamp, const string_list *paths)
{
    VECTOR_FOR_EACH(const char *const, path, paths)
        add_file(stamp, *path);
}

/* A folder's own time would also change with an editor's scratch files, and with a dump. */
static void add_rule_source(uint64_t *stamp, struct arena *scratch, const char *path)
{
    struct os_listing listing;

    if (os_list_folder(scratch, path, &listing)) {
        add_file(stamp, path);
        return;
    }
    for (size_t i = 0; i < listing.count; i++) {
        if (text_ends_with(listing.names[i], RULE_FILE_ENDING))
            add_file(stamp, path_join(scratch, path, "%s", listing.names[i]));
    }
}

/* By names alone, since the plan lists the files that count. */
static void add_replacement_folder(uint64_t *stamp, struct arena *scratch, const char *path)
{
    enum replacement_format format;
    struct os_listing listing;

    os_list_folder(scratch, path, &listing);
    for (size_t i = 0; i < listing.count; i++) {
        if (replacement_format_of(listing.names[i], &format))
            add_name(stamp, listing.names[i]);
    }
}

uint64_t plan_stamp(const struct plan *plan, const struct database *other)
{
    struct database_sources sources;
    struct arena scratch = {0};
    uint64_t stamp = 1;

    database_find_sources(&scratch, plan->settings, &sources);
    for (size_t i = 0; i < sources.count; i++)
        add_rule_source(&stamp, &scratch, sources.paths[i]);
    add_files(&stamp, &plan->database->polyfill_files);
    if (other)
        add_files(&stamp, &other->polyfill_files);

    VECTOR_FOR_EACH(const char *const, folder, &plan->replacement_folders)
        add_replacement_folder(&stamp, &scratch, *folder);
    VECTOR_FOR_EACH(const struct replacement *const, replacement, &plan->replacements)
        add_file(&stamp, (*replacement)->path);
    arena_free(&scratch);
    return stamp;
}
