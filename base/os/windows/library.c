#include "base/os/windows/system.h"
#include "base/text.h"

/* As dlerror() would. */
static const char *explain(const char *path, os_error error)
{
    struct arena arena = {0};
    struct text reason = {.arena = &arena};

    text_format(&reason, "%s: %s", path, os_error_text(error));
    const wchar_t *wide = reason.failed ? NULL : windows_wide(&arena, reason.bytes);
    const char *kept = wide ? windows_keep(wide) : NULL;
    arena_free(&arena);
    return kept ? kept : os_error_text(error);
}

void *os_library_open(const char *path, const char **why)
{
    struct windows_path wide;
    os_error error = windows_path_from(path, &wide);
    HMODULE library = NULL;
    DWORD mode;

    /* A damaged file must not open a dialogue over the game. */
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    if (!error && !(library = LoadLibraryExW(wide.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)))
        error = windows_last_error();
    SetThreadErrorMode(mode, NULL);

    if (error)
        *why = explain(path, error);
    return library;
}

void *os_library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

void os_library_close(void *library)
{
    FreeLibrary(library);
}
