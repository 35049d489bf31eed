#include "base/path.h"

#include "base/os.h"
#include "base/text.h"

#include <string.h>

static bool is_separator(char c)
{
    return c == '/' || (OS_WINDOWS && c == '\\');
}

/* Of "/" or "C:\"; 0 for a relative path. */
static size_t root_length(const char *path)
{
    bool has_drive = OS_WINDOWS && *path && path[1] == ':' && is_separator(path[2]);
    return has_drive ? 3 : is_separator(*path);
}

static const char *copy_start(struct arena *arena, const char *string, size_t length)
{
    struct text copy = {.arena = arena};

    text_append(&copy, string, length);
    return copy.bytes;
}

const char *path_vjoin(struct arena *arena, const char *folder, const char *format,
                       va_list arguments)
{
    struct text path = {.arena = arena};

    if (!folder)
        return NULL;
    text_append(&path, folder, strlen(folder));
    if (!path_ends_in_separator(folder))
        text_append(&path, "/", 1);
    text_vformat(&path, format, arguments);
    if (path.failed)
        return NULL;

    /* Windows takes a slash too, but its shell and the Vulkan loader do not. */
    for (size_t i = 0; OS_WINDOWS && i < path.length; i++) {
        if (path.bytes[i] == '/')
            path.bytes[i] = '\\';
    }
    return path.bytes;
}

const char *path_join(struct arena *arena, const char *folder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *path = path_vjoin(arena, folder, format, arguments);
    va_end(arguments);
    return path;
}

const char *path_folder(struct arena *arena, const char *path)
{
    if (!path)
        return NULL;

    size_t length = (size_t)(path_base_name(path) - path);
    return length ? copy_start(arena, path, MAX(length - 1, root_length(path))) : ".";
}

static const char *after_last(const char *path, const char *separators)
{
    for (const char *found; (found = strpbrk(path, separators));)
        path = found + 1;
    return path;
}

const char *path_windows_base_name(const char *path)
{
    return after_last(path, "/\\");
}

const char *path_base_name(const char *path)
{
    return OS_WINDOWS ? path_windows_base_name(path) : after_last(path, "/");
}

const char *path_stem(struct arena *arena, const char *path)
{
    if (!path)
        return NULL;

    const char *name = path_base_name(path), *dot = strrchr(name, '.');
    return copy_start(arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

int path_compare(const char *a, const char *b)
{
    return OS_WINDOWS ? text_compare_ignoring_case(a, b) : strcmp(a, b);
}

bool path_is_absolute(const char *path)
{
    return root_length(path) > 0;
}

bool path_has_folder(const char *path)
{
    return path_base_name(path) != path;
}

bool path_ends_in_separator(const char *path)
{
    return *path && is_separator(path[strlen(path) - 1]);
}
