/* Lists of strings that grow in an arena. */
#ifndef CLI_COMMON_STRINGS_H
#define CLI_COMMON_STRINGS_H

#include "base/arena.h"

/* All zeros is empty. */
struct strings {
    const char **items;
    size_t count, capacity;
};

void strings_add(struct arena *arena, struct strings *strings, const char *string);
bool strings_has(struct strings strings, const char *string);
void strings_add_once(struct arena *arena, struct strings *strings, const char *string);
struct strings strings_of(struct arena *arena, const char *string);

/* "a, b and c", or "a, b, c and 7 more". */
const char *strings_phrase(struct arena *arena, struct strings strings);

/* "a+b+c". */
const char *strings_join(struct arena *arena, struct strings strings, const char *separator);

#endif
