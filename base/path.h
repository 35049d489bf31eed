/* Paths as text, as this system writes them. Nothing here touches the file system.
 *
 * A function that takes an arena gives NULL if memory runs out or its path is NULL, so calls chain
 * with one check at the end. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/arena.h"
#include "base/macros.h"

#include <stdarg.h>

/* The folder, one separator, and what the format gives. On Windows slashes become backslashes. */
const char *path_join(struct arena *arena, const char *folder, const char *format, ...)
    PRINTF_LIKE(3, 4);
const char *path_vjoin(struct arena *arena, const char *folder, const char *format,
                       va_list arguments) PRINTF_LIKE(3, 0);

/* "a/b.c.spv" has the folder "a", the base name "b.c.spv" and the stem "b.c". The folder of a bare
 * name is ".", and a name's leading dot starts no extension. */
const char *path_folder(struct arena *arena, const char *path);
const char *path_base_name(const char *path);
const char *path_stem(struct arena *arena, const char *path);

/* The base name by Windows's rules on every system, since Wine's programs have such paths. */
const char *path_windows_base_name(const char *path);

/* Like strcmp(). On Windows the case of ASCII letters does not count. */
int path_compare(const char *a, const char *b);

bool path_is_absolute(const char *path);
bool path_has_folder(const char *path);
bool path_ends_in_separator(const char *path);

#endif
