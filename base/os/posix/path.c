#include "base/os.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *copy_string(struct arena *arena, const char *string)
{
    struct text copy = {.arena = arena};

    text_append(&copy, string, strlen(string));
    return copy.bytes;
}

enum os_path_kind os_path_kind(const char *path)
{
    struct stat status;

    if (stat(path, &status))
        return OS_PATH_MISSING;
    if (S_ISDIR(status.st_mode))
        return OS_PATH_FOLDER;
    return S_ISREG(status.st_mode) ? OS_PATH_FILE : OS_PATH_OTHER;
}

uint64_t os_file_identity(const char *path)
{
    struct stat status;
    return stat(path, &status) ? 0 : hash_mix(hash_mix(1, status.st_dev), status.st_ino);
}

uint64_t os_file_stamp(const char *path)
{
    struct stat status;

    if (stat(path, &status))
        return 0;
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return hash_bytes(facts, sizeof facts);
}

os_error os_make_folder(const char *path)
{
    char prefix[PATH_MAX];
    size_t length = strlen(path);

    if (length >= sizeof prefix)
        return ENAMETOOLONG;
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        if (os_path_kind(prefix) == OS_PATH_MISSING && mkdir(prefix, 0777) && errno != EEXIST)
            return errno;
    }
    return os_path_kind(path) == OS_PATH_FOLDER ? 0 : ENOTDIR;
}

os_error os_make_temporary_folder(struct arena *arena, const char **path)
{
    const char *parent = os_variable("TMPDIR");
    struct text name = {.arena = arena};

    /* The path must hold in another working folder, and in a list of paths. */
    if (!parent || *parent != '/' || strchr(parent, OS_PATH_LIST_SEPARATOR))
        parent = "/tmp";
    text_format(&name, "%s/shadermend-XXXXXX", parent);
    if (name.failed)
        return ENOMEM;
    *path = mkdtemp(name.bytes);
    return *path ? 0 : errno;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int in_byte_order(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

os_error os_list_folder(struct arena *arena, const char *path, struct os_listing *listing)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, in_byte_order);

    *listing = (struct os_listing){0};
    if (count < 0)
        return errno;
    const char **names = arena_allocate(arena, (size_t)count * sizeof *names);
    for (int i = 0; i < count; i++) {
        if (names) {
            names[i] = copy_string(arena, entries[i]->d_name);
            names = names[i] ? names : NULL;
        }
        free(entries[i]);
    }
    free(entries);
    if (!names)
        return ENOMEM;
    *listing = (struct os_listing){names, (size_t)count};
    return 0;
}

const char *os_absolute_path(struct arena *arena, const char *path)
{
    const char *here = *path && !path_is_absolute(path) ? os_real_path(arena, ".") : NULL;
    return here ? path_join(arena, here, "%s", path) : path;
}

const char *os_real_path(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? copy_string(arena, real) : NULL;
}

const char *os_ascii_path(struct arena *arena, const char *path)
{
    (void)arena;
    return path;
}
