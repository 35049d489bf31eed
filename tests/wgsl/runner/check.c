/* Runs the cases of cases/check/ through the front end. Every entry point is checked as a pipeline,
 * with the overrides' defaults. */
#include "tests/support/support.h"
#include "tests/wgsl/runner/jobs.h"
#include "tests/wgsl/support/checked.h"

#include <string.h>

static void run_job(const cJSON *job, void *data)
{
    const char *source = string_at(job, "source"), *expected = string_at(job, "outcome");
    const char *words = string_at(job, "message");
    struct checked checked;

    (void)data;
    check_source(&checked, &(struct wgsl_source){"case.wgsl", source, strlen(source)},
                 &(struct wgsl_pipeline){0});
    const char *messages = messages_of(&checked);
    bool is_right = has_outcome(&checked, expected) &&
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
