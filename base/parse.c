#include "base/parse.h"

#include "base/text.h"

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static char *trim(char *text)
{
    size_t length = strlen(text);

    while (length && is_space(text[length - 1]))
        text[--length] = '\0';
    while (is_space(*text))
        text++;
    return text;
}

char *parse_next_item(struct job *job, const char **rest, char separator)
{
    while (*rest) {
        const char *start = *rest, *end = strchr(start, separator);
        size_t length = end ? (size_t)(end - start) : strlen(start);
        char *item = job_copy(job, start, length + 1, 1);

        *rest = end ? end + 1 : NULL;
        item[length] = '\0';
        item = trim(item);
        if (*item)
            return item;
    }
    return NULL;
}

char *parse_split_assignment(char *item)
{
    char *equals = strchr(item, '=');

    if (!equals)
        return NULL;
    *equals = '\0';
    trim(item);
    return trim(equals + 1);
}

int parse_digit(char c)
{
    c = text_lower(c);
    if (c >= '0' && c <= '9')
        return c - '0';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static bool read_digits(const char *text, int base, uint64_t most, uint64_t *number)
{
    *number = 0;
    do {
        int digit = parse_digit(*text);
        if (digit < 0 || digit >= base || *number > (most - (unsigned)digit) / (unsigned)base)
            return false;
        *number = *number * (unsigned)base + (unsigned)digit;
    } while (*++text);
    return true;
}

bool parse_number(const char *text, uint32_t *number)
{
    const char *hexadecimal = text_after(text, "0x");
    uint64_t wide;

    if (!read_digits(hexadecimal ? hexadecimal : text, hexadecimal ? 16 : 10, UINT32_MAX, &wide))
        return false;
    *number = (uint32_t)wide;
    return true;
}

bool parse_hash(const char *text, uint64_t *hash)
{
    /* Newer versions of xxhsum print the second prefix. */
    const char *hexadecimal = text_after(text, "0x"), *named = text_after(text, "XXH3_");
    const char *digits = hexadecimal ? hexadecimal : named ? named : text;

    return strlen(digits) == 16 && read_digits(digits, 16, UINT64_MAX, hash);
}
