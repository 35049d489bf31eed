#include "logging/record_folder.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_LENGTH = 10, SIZE_LIMIT = 256 << 20 };

/* Old records go several at a time, so that most starts read none. */
enum { MOST_RECORDS = 12, ALWAYS_KEPT = 6 };

os_error record_folder_list(struct arena *arena, const char *state_folder, struct os_listing *paths)
{
    const char *folder = path_join(arena, state_folder, RECORD_FOLDER);
    struct os_listing all = {0};
    os_error error = folder ? os_list_folder(arena, folder, &all) : OS_NO_MEMORY;

    *paths = (struct os_listing){all.names};
    for (size_t i = 0; i < all.count; i++) {
        const char *name = all.names[i];

        if (strspn(name, "0123456789") != NAME_LENGTH || name[NAME_LENGTH])
            continue;
        paths->names[paths->count] = path_join(arena, folder, "%s", name);
        if (!paths->names[paths->count++])
            return OS_NO_MEMORY;
    }
    return error;
}

const struct record_head *record_folder_read(struct arena *arena, const char *path)
{
    struct os_file file;

    if (os_read_regular_file(arena, path, SIZE_LIMIT, &file))
        return NULL;
    const struct record_head *head = (const struct record_head *)file.bytes;
    bool is_whole = file.size >= sizeof *head &&
                    !memcmp(head->magic, RECORD_MAGIC, sizeof head->magic) &&
                    head->size == file.size &&
                    head->rule_count <= (file.size - sizeof *head) / sizeof *head->hits;

    return is_whole ? head : NULL;
}

/* No number of helper processes may push a game's record out. So two of the old ones stay: the last
 * that saw any shader, and the recent one that saw the most. */
static void remove_old(struct arena *arena, struct os_listing old, uint64_t now)
{
    size_t last = old.count, busiest = old.count;
    unsigned most = 0;

    for (size_t i = 0; i < old.count; i++) {
        const struct record_head *head = record_folder_read(arena, old.names[i]);

        if (!head || !head->totals[RECORD_SEEN])
            continue;
        last = i;
        if (head->totals[RECORD_SEEN] >= most && head->started + RECORD_RECENT_SECONDS >= now) {
            most = head->totals[RECORD_SEEN];
            busiest = i;
        }
    }
    for (size_t i = 0; i < old.count; i++) {
        if (i != last && i != busiest)
            os_remove(old.names[i]);
    }
}

/* Another process may take a number between the listing and the creation. */
static os_error create_after(const char *state_folder, struct os_listing paths,
                             const struct text *file, const char **path, void **mapping)
{
    unsigned long number =
        paths.count ? strtoul(path_base_name(paths.names[paths.count - 1]), NULL, 10) : 0;
    os_error error;

    do {
        *path = path_join(file->arena, state_folder, RECORD_FOLDER "/%0*lu", NAME_LENGTH, ++number);
        error =
            *path ? os_create_mapped_file(*path, file->bytes, file->length, mapping) : OS_NO_MEMORY;
    } while (error == OS_EXISTS);
    return error;
}

static void link_newest(struct arena *arena, const char *state_folder, const char *path)
{
    const char *link = path_join(arena, state_folder, RECORD_PATH);
    const char *target =
        path_join(arena, path_base_name(RECORD_FOLDER), "%s", path_base_name(path));

    if (link && target)
        os_replace_link(link, target);
}

os_error record_folder_add(const char *state_folder, const struct text *file, const char **path,
                           void **mapping)
{
    const struct record_head *head = (const struct record_head *)file->bytes;
    struct arena *arena = file->arena;
    struct os_listing paths;
    os_error error = record_folder_list(arena, state_folder, &paths);

    if (error == OS_MISSING) {
        const char *folder = path_join(arena, state_folder, RECORD_FOLDER);
        error = folder ? os_make_folder(folder) : OS_NO_MEMORY;
    }
    if (!error)
        error = create_after(state_folder, paths, file, path, mapping);
    if (error)
        return error;
    link_newest(arena, state_folder, *path);
    if (paths.count >= MOST_RECORDS)
        remove_old(arena, (struct os_listing){paths.names, paths.count - ALWAYS_KEPT},
                   head->started);
    return 0;
}

os_error record_folder_replace(const char *path, const struct text *file, void **mapping)
{
    struct text next = {.arena = file->arena};

    text_format(&next, "%s.tmp", path);
    os_error error = next.failed
                         ? OS_NO_MEMORY
                         : os_create_mapped_file(next.bytes, file->bytes, file->length, mapping);

    if (!error && (error = os_rename(next.bytes, path))) {
        os_unmap(*mapping, file->length);
        os_remove(next.bytes);
    }
    return error;
}
