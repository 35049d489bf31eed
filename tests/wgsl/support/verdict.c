#include "tests/wgsl/support/verdict.h"

struct request {
    struct verdict *verdict;
    const struct wgsl_source *source;
    const struct wgsl_pipeline *pipeline;
};

static void check(struct job *job, void *data)
{
    const struct request *request = data;
    struct verdict *verdict = request->verdict;

    verdict->outcome = REJECTED;
    verdict->module = wgsl_check(job, request->source, &verdict->diagnostics);
    verdict->outcome = PIPELINE_REJECTED;
    if (request->pipeline)
        verdict->module =
            wgsl_check_pipeline(job, request->source, request->pipeline, &verdict->diagnostics);
    verdict->outcome = ACCEPTED;
}

void verdict_reach(struct verdict *verdict, const struct wgsl_source *source,
                   const struct wgsl_pipeline *pipeline)
{
    *verdict = (struct verdict){0};
    job_run(&verdict->job, check, &(struct request){verdict, source, pipeline});
}

bool verdict_is(const struct verdict *verdict, const char *expected)
{
    static const char *const outcomes[] = {"accept", "reject", "pipeline-reject"};

    if (!strcmp(expected, "warn"))
        return verdict->outcome == ACCEPTED && verdict->diagnostics.warning_count;
    return verdict->job.failure.kind != FAILURE_MEMORY &&
           !strcmp(expected, outcomes[verdict->outcome]);
}
