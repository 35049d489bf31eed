/* Runs the cases of cases/check/ through the front end. Every entry point is checked as a pipeline,
 * with the overrides' defaults. */
#include "tests/support/support.h"
#include "tests/wgsl/runner/jobs.h"
#include "tests/wgsl/support/checked.h"

#include <stdlib.h>
#include <string.h>

/* Whether the errors are at just these places, each LINE or LINE:COLUMN, in this order. */
static bool has_errors_at(const struct wgsl_diagnostics *diagnostics, const char *places)
{
    for (const struct wgsl_diagnostic *each = diagnostics->first; each; each = each->next) {
        char *end;

        if (each->severity != WGSL_ERROR)
            continue;
        if (strtoul(places, &end, 10) != each->location.line ||
            (*end == ':' && strtoul(end + 1, &end, 10) != each->location.column))
            return false;
        places = end;
    }
    return !*places;
}

static void run_job(const cJSON *job, void *data)
{
    const char *source = string_at(job, "source"), *expected = string_at(job, "outcome");
    const char *words = string_at(job, "message");
    struct checked checked;

    (void)data;
    check_source(&checked, &(struct wgsl_source){"case.wgsl", source, strlen(source)},
                 &(struct wgsl_pipeline){0});
    const char *messages = messages_of(&checked);
    bool is_right =
        !strcmp(expected, "errors")
            ? has_outcome(&checked, "reject") && has_errors_at(&checked.diagnostics, words)
            : has_outcome(&checked, expected) &&
                  (strcmp(expected, "accept") ? strstr(messages, words) != NULL : !*messages);

    answer_job(is_right ? NULL
                        : test_format(&checked.job.arena, "expected %s for\n%s\n%s", expected,
                                      source, messages));
    job_free(&checked.job);
}

int main(void)
{
    for_each_job(run_job, NULL);
    return 0;
}
