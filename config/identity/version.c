#include "config/identity/version.h"

#include <inttypes.h>
#include <stdio.h>

struct version version_unpack(uint32_t packed)
{
    /* Not VK_API_VERSION_MAJOR, which keeps only 7 bits: Qualcomm's major is 512. */
    return (struct version){{packed >> 22, packed >> 12 & 0x3FF, packed & 0xFFF}, 3};
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

const char *version_parse(const char *text, struct version *version)
{
    struct version read = {0};

    for (; is_digit(*text); text++) {
        uint64_t field = 0;

        for (; is_digit(*text) && field <= UINT32_MAX; text++)
            field = field * 10 + (uint64_t)(*text - '0');
        if (field > UINT32_MAX)
            return NULL;
        read.fields[read.count++] = (uint32_t)field;
        if (read.count == VERSION_FIELD_LIMIT || *text != '.' || !is_digit(text[1])) {
            *version = read;
            return text;
        }
    }
    return NULL;
}

struct version version_require(struct job *job, const char *text)
{
    struct version version;
    const char *end = version_parse(text, &version);

    if (!end || *end)
        job_fail(job, FAILURE_MALFORMED,
                 "\"%.80s\" is no version: write up to four numbers with dots, such as \"25.3.1\"",
                 text);
    return version;
}

int version_compare(const struct version *a, const struct version *b)
{
    for (unsigned i = 0; i < VERSION_FIELD_LIMIT; i++) {
        if (a->fields[i] != b->fields[i])
            return a->fields[i] < b->fields[i] ? -1 : 1;
    }
    return 0;
}

struct version_text version_text(const struct version *version)
{
    struct version_text text = {"unknown"};
    size_t length = 0;

    for (unsigned i = 0; i < version->count; i++)
        length += (size_t)snprintf(text.string + length, sizeof text.string - length, "%s%" PRIu32,
                                   i ? "." : "", version->fields[i]);
    return text;
}
