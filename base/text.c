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

unsigned text_decode(const char *text, size_t size, uint32_t *code_point)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;

    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    unsigned length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 0;

    uint32_t value = bytes[0] & 0x7Fu >> length;
    for (unsigned i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    if (value < lowest[length] || value > 0x10FFFF || is_surrogate)
        return 0;
    *code_point = value;
    return length;
}

size_t text_character_length(const char *string)
{
    uint32_t code_point;
    return text_decode(string, SIZE_MAX, &code_point); /* it stops at the NUL */
}

enum { BLOCK = 32 };

static bool is_ascii_block(const char *text)
{
    uint64_t words[BLOCK / sizeof(uint64_t)];

    memcpy(words, text, sizeof words);
    return !((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080));
}

size_t text_valid_length(const char *text, size_t size)
{
    size_t at = 0;

    while (at < size) {
        uint32_t code_point;
        unsigned length = size - at >= BLOCK && is_ascii_block(text + at)
                              ? BLOCK
                              : text_decode(text + at, size - at, &code_point);
        if (!length)
            break;
        at += length;
    }
    return at;
}

bool text_is_printable(uint32_t code_point)
{
    return code_point >= ' ' && !(code_point >= 0x7F && code_point <= 0x9F) &&
           !(code_point >= 0x200E && code_point <= 0x200F) &&
           !(code_point >= 0x2028 && code_point <= 0x202E) &&
           !(code_point >= 0x2066 && code_point <= 0x2069);
}

unsigned text_printable_length(const char *text, size_t size)
{
    uint32_t code_point;
    unsigned length = text_decode(text, size, &code_point);

    return code_point == '\t' || text_is_printable(code_point) ? length : 0;
}

void text_append_printable(struct text *text, const char *bytes, size_t length)
{
    size_t start = 0;

    for (size_t i = 0; i < length;) {
        unsigned printable = text_printable_length(bytes + i, length - i);

        if (!printable) {
            text_append(text, bytes + start, i - start);
            text_format(text, "\\x%02x", (unsigned char)bytes[i]);
            start = i + 1;
        }
        i += MAX(printable, 1);
    }
    text_append(text, bytes + start, length - start);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

int text_compare_ignoring_case(const char *a, const char *b)
{
    while (*a && text_lower(*a) == text_lower(*b))
        a++, b++;
    return (unsigned char)text_lower(*a) - (unsigned char)text_lower(*b);
}

bool text_equal_ignoring_case(const char *a, const char *b)
{
    return !text_compare_ignoring_case(a, b);
}

const char *text_after(const char *text, const char *prefix)
{
    while (*prefix && text_lower(*text) == text_lower(*prefix))
        text++, prefix++;
    return *prefix ? NULL : text;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && text_equal_ignoring_case(text + length - wanted, suffix);
}
