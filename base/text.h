/* A string that grows in an arena. It works inside and outside jobs: when memory runs out it stops
 * growing and sets `failed`, so one check at the end is enough.
 *
 * The formats follow the process's locale, so floating-point conversions have no place in them. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"
#include "base/macros.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* Start with {.arena = arena}. */
struct text {
    struct arena *arena;
    char *bytes; /* ends in a NUL; NULL until something is appended */
    size_t length, capacity;
    bool failed;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vformat(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* False for what could steer a terminal, forge a line or reorder one: a control character, a line
 * separator, or a mark of the writing direction. */
bool text_is_printable(uint32_t code_point);

/* The length of the character that starts these `size` bytes, if it is UTF-8 and either printable
 * or a tab; otherwise 0. */
unsigned text_printable_length(const char *text, size_t size);

/* Appends others' text, with each byte of any other character as \xNN. */
void text_append_printable(struct text *text, const char *bytes, size_t length);

/* The text so far; never NULL. */
const char *text_string(const struct text *text);

/* The length of the code point that starts these `size` bytes, or 0 if they are not UTF-8. */
unsigned text_decode(const char *text, size_t size, uint32_t *code_point);

/* The bytes of the first character, or 0 if they are not valid UTF-8. */
size_t text_character_length(const char *string);

/* How many of the leading bytes are UTF-8. */
size_t text_valid_length(const char *text, size_t size);

/* Both ignore the case of ASCII letters, whatever the locale. The first is like strcmp(). */
int text_compare_ignoring_case(const char *a, const char *b);
bool text_equal_ignoring_case(const char *a, const char *b);

/* What follows `prefix` in `text`, or NULL. Both ignore the case of ASCII letters. */
const char *text_after(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

static inline char text_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

#endif
