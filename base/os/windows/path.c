#include "base/path.h"
#include "base/hash.h"
#include "base/os/windows/system.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum os_path_kind os_path_kind(const char *path)
{
    struct windows_path wide;

    if (windows_path_from(path, &wide))
        return OS_PATH_MISSING;
    /* NUL, CON and pipes. Even to ask about a pipe would connect to it. */
    if (!wcsncmp(wide.text, L"\\\\.\\", 4))
        return OS_PATH_OTHER;

    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return OS_PATH_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_PATH_FOLDER : OS_PATH_FILE;
}

/* A file or a folder, to ask about it. */
static bool open_to_ask(const char *path, HANDLE *file)
{
    return os_path_kind(path) != OS_PATH_OTHER &&
           !windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                         file);
}

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE file;

    if (!open_to_ask(path, &file))
        return false;
    bool is_known = GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return is_known;
}

uint64_t os_file_identity(const char *path)
{
    BY_HANDLE_FILE_INFORMATION facts;

    if (!describe(path, &facts))
        return 0;
    return hash_mix(hash_mix(1, facts.dwVolumeSerialNumber),
                    (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow);
}

uint64_t os_file_stamp(const char *path)
{
    BY_HANDLE_FILE_INFORMATION facts;

    if (!describe(path, &facts))
        return 0;
    facts.ftLastAccessTime = (FILETIME){0};
    return hash_bytes(&facts, sizeof facts);
}

static os_error make_one_folder(const char *path)
{
    struct windows_path wide;
    os_error error = windows_path_from(path, &wide);

    return error || CreateDirectoryW(wide.text, NULL) ? error : windows_last_error();
}

os_error os_make_folder(const char *path)
{
    char prefix[WINDOWS_PATH_LIMIT];
    size_t length = strlen(path);
    os_error error = 0;

    if (length >= sizeof prefix)
        return ENAMETOOLONG;

    /* "\\server" cannot be made, so a failure does not end it. */
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '\\' && path[end] != '/')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        os_error why = os_path_kind(prefix) == OS_PATH_MISSING ? make_one_folder(prefix) : 0;
        error = error && why == OS_MISSING ? error : why;
    }
    if (os_path_kind(path) == OS_PATH_FOLDER)
        return 0;
    return error && error != OS_EXISTS ? error : ENOTDIR;
}

/* Each user has a folder for them, which others cannot enter. */
os_error os_make_temporary_folder(struct arena *arena, const char **path)
{
    wchar_t parent[MAX_PATH + 1];
    os_error error = GetTempPathW(COUNT_OF(parent), parent) ? OS_EXISTS : windows_last_error();

    for (unsigned serial = 0; error == OS_EXISTS; serial++) {
        *path = path_join(arena, windows_narrow(arena, parent), "shadermend-%lu-%u",
                          GetCurrentProcessId(), serial);
        error = *path ? make_one_folder(*path) : OS_NO_MEMORY;
    }
    return error;
}

/* --- Listing --- */

static int in_byte_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* `names` gathers pointers. Hidden files are such as desktop.ini. */
static os_error gather_names(HANDLE search, WIN32_FIND_DATAW *entry, struct text *names)
{
    do {
        if (entry->cFileName[0] == L'.' || entry->dwFileAttributes & FILE_ATTRIBUTE_HIDDEN)
            continue;
        const char *name = windows_narrow(names->arena, entry->cFileName);
        text_append(names, (const char *)&name, sizeof name);
        if (!name || names->failed)
            return OS_NO_MEMORY;
    } while (FindNextFileW(search, entry));
    return GetLastError() == ERROR_NO_MORE_FILES ? 0 : windows_last_error();
}

os_error os_list_folder(struct arena *arena, const char *path, struct os_listing *listing)
{
    enum os_path_kind kind = os_path_kind(path);
    const char *pattern = path_join(arena, path, "*");
    struct text names = {.arena = arena};
    struct windows_path wide;
    WIN32_FIND_DATAW entry;

    *listing = (struct os_listing){0};
    if (kind != OS_PATH_FOLDER)
        return kind == OS_PATH_MISSING ? OS_MISSING : ENOTDIR;
    os_error error = pattern ? windows_path_from(pattern, &wide) : OS_NO_MEMORY;
    if (error)
        return error;

    /* The root of a drive lacks even ".", so it can give nothing at all. */
    HANDLE search = FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : windows_last_error();
    error = gather_names(search, &entry, &names);
    FindClose(search);
    if (!error && names.length) {
        *listing = (struct os_listing){(const char **)names.bytes, names.length / sizeof(char *)};
        qsort(listing->names, listing->count, sizeof *listing->names, in_byte_order);
    }
    return error;
}

/* --- Other names of a file --- */

const char *os_absolute_path(struct arena *arena, const char *path)
{
    struct windows_path wide;
    return windows_path_from(path, &wide) ? path : windows_path_text(arena, wide.text);
}

const char *os_real_path(struct arena *arena, const char *path)
{
    struct windows_path real;
    HANDLE file;

    if (!open_to_ask(path, &file))
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, real.text, WINDOWS_PATH_LIMIT, 0);
    CloseHandle(file);

    /* The drivers of some RAM disks and network drives cannot tell. */
    return length && length < WINDOWS_PATH_LIMIT ? windows_path_text(arena, real.text)
                                                 : os_absolute_path(arena, path);
}

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

/* The short name, where the volume keeps such names. */
const char *os_ascii_path(struct arena *arena, const char *path)
{
    struct windows_path wide;

    if (is_ascii(path))
        return path;
    DWORD length = windows_path_from(path, &wide)
                       ? 0
                       : GetShortPathNameW(wide.text, wide.text, WINDOWS_PATH_LIMIT);
    path = length && length < WINDOWS_PATH_LIMIT ? windows_path_text(arena, wide.text) : NULL;
    return path && is_ascii(path) ? path : NULL;
}
