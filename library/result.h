/* A result while it is being made. Nothing here fails: a lack of memory is noted, and
 * library_result_finish() then gives the result that says so. */
#ifndef LIBRARY_RESULT_H
#define LIBRARY_RESULT_H

#include "mend/mend.h"

#include <shadermend/shadermend.h>

struct library_result {
    struct shadermend_result given; /* first, since it is all that the caller hands back */
    struct arena arena;             /* of all that it points to */
    struct mend_result mended;      /* for the command, which reports in its own words */

    struct log log; /* what is written to it becomes a diagnostic */
    struct text text;
    const struct shadermend_diagnostic **next_diagnostic;
    bool has_error, lacks_memory;
};

/* NULL without memory. */
struct library_result *library_result_new(void);

/* A diagnostic without a span. Its `file` and `line` may be NULL and 0. */
void library_result_add(struct library_result *result, enum shadermend_severity severity,
                        struct place place, const char *message);

/* The same for an error with no place. It returns false, for the caller to pass on. */
bool library_result_fail(struct library_result *result, const char *message);

/* Takes the words and the diagnostics of what mend_shader() has made of `input` in the arena. */
void library_result_take(struct library_result *result, const struct mend_input *input,
                         struct mend_result mended);

/* It has succeeded unless it has an error. `result` may be NULL. */
const struct shadermend_result *library_result_finish(struct library_result *result);

/* The `mended` of a finished result. */
const struct mend_result *library_result_mended(const struct shadermend_result *result);

#endif
