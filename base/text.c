#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* Lengthens the text, and returns where the new bytes go or NULL. */
static char *extend(struct text *text, size_t length)
{
    if (!text->failed && length >= text->capacity - text->length) {
        size_t capacity = MAX(text->capacity * 2, text->length + length + 1);
        char *bytes = arena_allocate(text->arena, capacity);

        text->failed = !bytes;
        if (bytes) {
            text->bytes = memcpy(bytes, text_string(text), text->length);
            text->capacity = capacity;
        }
    }
    if (text->failed)
        return NULL;
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    char *place = extend(text, length);
    if (place && length)
        memcpy(place, bytes, length);
}

void text_vformat(struct text *text, const char *format, va_list arguments)
{
    va_list measured;

    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);

    text->failed |= length < 0;
    char *place = extend(text, (size_t)length);
    if (place)
        vsnprintf(place, (size_t)length + 1, format, arguments);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

bool text_equal_ignoring_case(const char *a, const char *b)
{
    while (*a && text_lower(*a) == text_lower(*b))
        a++, b++;
    return !*a && !*b;
}
