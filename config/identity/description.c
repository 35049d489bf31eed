#include "config/identity/description.h"

#include "base/names.h"
#include "base/parse.h"

#include <stdio.h>

void description_read(struct job *job, const char *text, struct names keys, const char **values)
{
    memset(values, 0, keys.count * sizeof *values);
    for (char *key; (key = parse_next_item(job, &text, ','));) {
        const char *value = parse_split_assignment(key);

        if (!value || !*value)
            job_fail(job, FAILURE_MALFORMED, "\"%.80s\" is not of the form KEY=VALUE, as in %s=...",
                     key, names_at(keys, 0));
        unsigned index = names_require(job, keys, "key", key);
        if (values[index])
            job_fail(job, FAILURE_MALFORMED, "\"%s\" is given twice", key);
        values[index] = value;
    }
}

uint32_t description_number(struct job *job, const char *value, uint32_t otherwise)
{
    if (value && !parse_number(value, &otherwise))
        job_fail(job, FAILURE_MALFORMED, "\"%.80s\" is no whole number of 32 bits", value);
    return otherwise;
}

void description_copy(char *field, size_t size, const char *value)
{
    if (value)
        snprintf(field, size, "%s", value);
}
