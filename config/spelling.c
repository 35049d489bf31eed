#include "config/spelling.h"

#include "base/text.h"
#include "config/vulkan_features.h"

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

char *spelling_next_item(struct job *job, const char **rest, char separator)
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

char *spelling_split_assignment(char *item)
{
    char *equals = strchr(item, '=');

    if (!equals)
        return NULL;
    *equals = '\0';
    trim(item);
    return trim(equals + 1);
}

int spelling_digit(char c)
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
        int digit = spelling_digit(*text);
        if (digit < 0 || digit >= base || *number > (most - (unsigned)digit) / (unsigned)base)
            return false;
        *number = *number * (unsigned)base + (unsigned)digit;
    } while (*++text);
    return true;
}

bool spelling_number(const char *text, uint32_t *number)
{
    const char *hexadecimal = spelling_after(text, "0x");
    uint64_t wide;

    if (!read_digits(hexadecimal ? hexadecimal : text, hexadecimal ? 16 : 10, UINT32_MAX, &wide))
        return false;
    *number = (uint32_t)wide;
    return true;
}

bool spelling_hash(const char *text, uint64_t *hash)
{
    /* Newer versions of xxhsum print the second prefix. */
    const char *hexadecimal = spelling_after(text, "0x"), *named = spelling_after(text, "XXH3_");
    const char *digits = hexadecimal ? hexadecimal : named ? named : text;

    return strlen(digits) == 16 && read_digits(digits, 16, UINT64_MAX, hash);
}

const char *spelling_after(const char *text, const char *prefix)
{
    while (*prefix && text_lower(*text) == text_lower(*prefix))
        text++, prefix++;
    return *prefix ? NULL : text;
}

bool spelling_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && text_equal_ignoring_case(text + length - wanted, suffix);
}

const char *spelling_base_name(const char *path)
{
    const char *name = path;

    for (; *path; path++) {
        if (*path == '/' || *path == '\\')
            name = path + 1;
    }
    return name;
}

const char *names_at(struct names names, size_t index)
{
    return *(const char *const *)((const char *)names.first + index * names.stride);
}

int names_find(struct names names, const char *name)
{
    char first = text_lower(*name);

    for (size_t i = 0; i < names.count; i++) {
        const char *known = names_at(names, i);

        if (known && text_lower(*known) == first && text_equal_ignoring_case(known, name))
            return (int)i;
    }
    return -1;
}

enum { LONGEST_NAME = 80, MOST_EDITS = 3, FEW_NAMES = 8 };

/* Levenshtein's distance. */
static size_t count_edits(const char *known, const char *typed, size_t length)
{
    size_t row[LONGEST_NAME + 1];

    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *known; known++) {
        size_t diagonal = row[0]++;

        for (size_t i = 1; i <= length; i++) {
            size_t changed = diagonal + (text_lower(*known) != text_lower(typed[i - 1]));
            diagonal = row[i];
            row[i] = MIN(changed, MIN(row[i - 1], row[i]) + 1);
        }
    }
    return row[length];
}

static const char *nearest_name(struct names names, const char *typed)
{
    size_t length = strlen(typed), least = MIN(length / 3 + 1, MOST_EDITS) + 1;
    const char *nearest = NULL;

    for (size_t i = 0; i < names.count && length <= LONGEST_NAME; i++) {
        const char *known = names_at(names, i);
        if (!known)
            continue;
        /* "radv" or "VK_DRIVER_ID_MESA_RADV" for "mesa_radv"; "nvidia" for "nvidia_proprietary". */
        bool is_part =
            length > 2 && (spelling_ends_with(known, typed) || spelling_ends_with(typed, known) ||
                           spelling_after(known, typed));
        size_t edits = count_edits(known, typed, length);

        if (is_part)
            edits = MIN(edits, 2);
        if (edits < least)
            least = edits, nearest = known;
    }
    return nearest;
}

void names_fail(struct job *job, struct names names, const char *what, const char *name)
{
    const char *nearest = nearest_name(names, name);
    struct text offer = {.arena = &job->arena};

    if (nearest)
        text_format(&offer, "; did you mean \"%s\"?", nearest);
    for (size_t i = 0; !nearest && names.count <= FEW_NAMES && i < names.count; i++) {
        if (names_at(names, i))
            text_format(&offer, "%s%s", offer.length ? ", " : "; known are ", names_at(names, i));
    }
    job_fail(job, FAILURE_MALFORMED, "unknown %s \"%.80s\"%s", what, name, text_string(&offer));
}

unsigned names_require(struct job *job, struct names names, const char *what, const char *name)
{
    int index = names_find(names, name);

    if (index < 0)
        names_fail(job, names, what, name);
    return (unsigned)index;
}

unsigned spelling_require_feature(struct job *job, const char *name)
{
    struct names features = {vulkan_feature_names, vulkan_feature_count, sizeof(char *)};
    int index = vulkan_feature_find(name);

    if (index < 0)
        names_fail(job, features, "feature", name);
    return (unsigned)index;
}
