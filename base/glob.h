/* Patterns: `*` is any text, `?` any one character, and `[*]`, `[?]` and `[[]` are the characters
 * themselves. The case of ASCII letters does not matter. fnmatch() would follow the application's
 * locale, and take the backslashes of Windows paths for escapes. */
#ifndef BASE_GLOB_H
#define BASE_GLOB_H

#include "base/text.h"

/* Whether the pattern covers the whole text. */
bool glob_matches(const char *pattern, const char *text);

bool glob_has_wildcard(const char *pattern);

/* Appends the pattern that matches `literal` alone. */
void glob_quote(struct text *pattern, const char *literal);

#endif
