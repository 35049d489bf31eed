#include "base/os/windows/system.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX L"\\\\?\\UNC"

wchar_t *windows_wide(struct arena *arena, const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = arena_allocate(arena, (size_t)length * sizeof *wide);

    return wide && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length) ? wide : NULL;
}

char *windows_narrow(struct arena *arena, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = arena_allocate(arena, (size_t)size);

    return narrow && WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL) ? narrow
                                                                                         : NULL;
}

const char *windows_keep(const wchar_t *text)
{
    static struct os_lock lock;
    static struct kept {
        struct kept *next;
        char text[];
    } * all;

    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    struct kept *copy = calloc(1, sizeof *copy + (size_t)size + 1), **place = &all;

    if (!copy)
        return NULL;
    WideCharToMultiByte(CP_UTF8, 0, text, -1, copy->text, size, NULL, NULL);

    os_lock_acquire(&lock);
    while (*place && strcmp((*place)->text, copy->text) != 0)
        place = &(*place)->next;
    if (*place)
        free(copy);
    else
        *place = copy;
    const char *kept = (*place)->text;
    os_lock_release(&lock);
    return kept;
}

/* "C:\x" becomes "\\?\C:\x", and "\\server\x" becomes "\\?\UNC\server\x". */
static void add_long_prefix(wchar_t *path)
{
    bool is_share = path[0] == L'\\';
    const wchar_t *prefix = is_share ? LONG_SHARE_PREFIX : LONG_PREFIX;

    if (is_share && (path[2] == L'?' || path[2] == L'.'))
        return;
    wmemmove(path + wcslen(prefix), path + is_share, wcslen(path + is_share) + 1);
    wmemcpy(path, prefix, wcslen(prefix));
}

os_error windows_path_from(const char *path, struct windows_path *wide)
{
    /* A folder must leave room for a name of 8.3 characters. */
    enum { SHORT_LIMIT = MAX_PATH - 12, ROOM = WINDOWS_PATH_LIMIT - sizeof "\\\\?\\UNC" };
    struct windows_path given;

    if (!*path)
        return OS_MISSING;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, given.text, WINDOWS_PATH_LIMIT))
        return ENAMETOOLONG;

    DWORD length = GetFullPathNameW(given.text, ROOM, wide->text, NULL);
    if (!length)
        return windows_last_error();
    if (length >= ROOM)
        return ENAMETOOLONG;
    if (length >= SHORT_LIMIT)
        add_long_prefix(wide->text);
    return 0;
}

const char *windows_path_text(struct arena *arena, const wchar_t *path)
{
    char *text = windows_narrow(arena, path);
    size_t share = wcslen(LONG_SHARE_PREFIX), plain = wcslen(LONG_PREFIX);

    if (text && !wcsncmp(path, LONG_SHARE_PREFIX L"\\", share + 1)) {
        text[share - 1] = '\\';
        return text + share - 1;
    }
    return text && !wcsncmp(path, LONG_PREFIX, plain) && path[plain] && path[plain + 1] == L':'
               ? text + plain
               : text;
}
