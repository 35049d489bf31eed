#include "base/os/windows/system.h"

#include <wchar.h>

enum { LONGEST_NAME = 16383 };

static HKEY root_of(struct os_key key)
{
    return key.is_for_all_users ? HKEY_LOCAL_MACHINE : HKEY_CURRENT_USER;
}

static REGSAM view_of(struct os_key key)
{
    return key.width == 32 ? KEY_WOW64_32KEY : KEY_WOW64_64KEY;
}

static os_error error_of(LSTATUS status)
{
    return status == ERROR_SUCCESS ? 0 : windows_error((DWORD)status);
}

static os_error open_key(struct os_key key, const wchar_t *path, REGSAM access, HKEY *opened)
{
    return path ? error_of(RegOpenKeyExW(root_of(key), path, 0, access | view_of(key), opened))
                : OS_NO_MEMORY;
}

/* False if it cannot tell. */
static bool count_contents(HKEY key, DWORD *keys, DWORD *values)
{
    return !RegQueryInfoKeyW(key, NULL, NULL, NULL, keys, NULL, NULL, values, NULL, NULL, NULL,
                             NULL);
}

static os_error read_values(struct arena *arena, HKEY key, struct os_values *values)
{
    wchar_t *name = arena_allocate(arena, (LONGEST_NAME + 1) * sizeof *name);
    DWORD count = 0;

    count_contents(key, NULL, &count);
    values->items = arena_allocate(arena, (count + 1) * sizeof *values->items);
    if (!name || !values->items)
        return OS_NO_MEMORY;
    for (DWORD i = 0; i < count; i++) {
        DWORD length = LONGEST_NAME + 1, number, size = sizeof number, type;

        if (RegEnumValueW(key, i, name, &length, NULL, &type, (BYTE *)&number, &size) ||
            type != REG_DWORD)
            continue;
        values->items[values->count] = (struct os_value){windows_narrow(arena, name), number};
        if (!values->items[values->count].name)
            return OS_NO_MEMORY;
        values->count++;
    }
    return 0;
}

os_error os_registry_list(struct arena *arena, struct os_key key, struct os_values *values)
{
    HKEY opened;
    os_error error = open_key(key, windows_wide(arena, key.path), KEY_QUERY_VALUE, &opened);

    *values = (struct os_values){0};
    if (error)
        return error;
    error = read_values(arena, opened, values);
    RegCloseKey(opened);
    return error;
}

os_error os_registry_set(struct os_key key, struct os_value value)
{
    struct arena arena = {0};
    const wchar_t *path = windows_wide(&arena, key.path), *name = windows_wide(&arena, value.name);
    HKEY opened;
    os_error error =
        path && name ? error_of(RegCreateKeyExW(root_of(key), path, 0, NULL, 0,
                                                KEY_SET_VALUE | view_of(key), NULL, &opened, NULL))
                     : OS_NO_MEMORY;

    if (!error) {
        error = error_of(RegSetValueExW(opened, name, 0, REG_DWORD, (const BYTE *)&value.number,
                                        sizeof value.number));
        RegCloseKey(opened);
    }
    arena_free(&arena);
    return error;
}

static bool remove_if_empty(struct os_key key, const wchar_t *path)
{
    DWORD keys, values;
    HKEY opened;

    if (open_key(key, path, KEY_QUERY_VALUE, &opened))
        return false;
    bool is_empty = count_contents(opened, &keys, &values) && !keys && !values;
    RegCloseKey(opened);
    return is_empty && !RegDeleteKeyExW(root_of(key), path, view_of(key), 0);
}

os_error os_registry_remove(struct os_key key, const char *name)
{
    struct arena arena = {0};
    wchar_t *path = windows_wide(&arena, key.path), *wide = windows_wide(&arena, name), *last;
    HKEY opened;
    os_error error = wide ? open_key(key, path, KEY_SET_VALUE, &opened) : OS_NO_MEMORY;

    if (!error) {
        error = error_of(RegDeleteValueW(opened, wide));
        RegCloseKey(opened);
    }
    /* The first key of the path is the system's. */
    while (!error && (last = wcsrchr(path, L'\\')) && remove_if_empty(key, path))
        *last = L'\0';
    arena_free(&arena);
    return error;
}
