#include "tests/wgsl/support/checked.h"

struct request {
    struct checked *checked;
    const struct wgsl_source *source;
    const struct wgsl_pipeline *pipeline;
};

static void check(struct job *job, void *data)
{
    const struct request *request = data;
    struct checked *checked = request->checked;

    checked->outcome = REJECTED;
    checked->module = wgsl_check(job, request->source, &checked->diagnostics);
    checked->outcome = PIPELINE_REJECTED;
    if (request->pipeline)
        checked->module = wgsl_check_pipeline(job, request->source, request->pipeline,
                                              &ir_offline_target, &checked->diagnostics);
    checked->outcome = ACCEPTED;
}

void check_source(struct checked *checked, const struct wgsl_source *source,
                  const struct wgsl_pipeline *pipeline)
{
    *checked = (struct checked){0};
    job_run(&checked->job, check, &(struct request){checked, source, pipeline});
}

const char *messages_of(struct checked *checked)
{
    struct text text = {.arena = &checked->job.arena};

    wgsl_diagnostics_format(&text, &checked->diagnostics);
    return text_string(&text);
}

bool has_outcome(const struct checked *checked, const char *expected)
{
    static const char *const outcomes[] = {"accept", "reject", "pipeline-reject"};

    if (!strcmp(expected, "warn"))
        return checked->outcome == ACCEPTED && checked->diagnostics.warning_count;
    return checked->job.failure.kind != FAILURE_MEMORY &&
           !strcmp(expected, outcomes[checked->outcome]);
}
