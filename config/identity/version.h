/* Versions as people write them: numbers joined by dots. */
#ifndef CONFIG_IDENTITY_VERSION_H
#define CONFIG_IDENTITY_VERSION_H

#include "base/job.h"

enum { VERSION_FIELD_LIMIT = 4 };

/* Missing fields are zeros. All zeros, with no fields, is a version that is not known. */
struct version {
    uint32_t fields[VERSION_FIELD_LIMIT];
    uint32_t count;
};

/* Vulkan's usual packing: 10, 10 and 12 bits. */
struct version version_unpack(uint32_t packed);

/* Reads the version that `text` starts with, and returns its end; NULL if there is none. */
const char *version_parse(const char *text, struct version *version);

/* The version that is the whole of `text`; anything else fails the job. */
struct version version_require(struct job *job, const char *text);

/* Like strcmp(). 25.3 equals 25.3.0. */
int version_compare(const struct version *a, const struct version *b);

struct version_text {
    char string[VERSION_FIELD_LIMIT * 11];
};

/* "25.2.8", or "unknown". */
struct version_text version_text(const struct version *version);

#endif
