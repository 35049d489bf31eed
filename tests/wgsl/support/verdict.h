/* What the front end makes of a source. */
#ifndef TESTS_WGSL_SUPPORT_VERDICT_H
#define TESTS_WGSL_SUPPORT_VERDICT_H

#include "wgsl/wgsl.h"

enum outcome { ACCEPTED, REJECTED, PIPELINE_REJECTED };

struct verdict {
    enum outcome outcome;
    const struct wgsl_module *module; /* the last one that passed */
    struct wgsl_diagnostics diagnostics;
    struct job job; /* the caller frees it */
};

/* Checks the module and then, unless it is NULL, the pipeline. */
void verdict_reach(struct verdict *verdict, const struct wgsl_source *source,
                   const struct wgsl_pipeline *pipeline);

/* Whether it is what the conformance suite calls "accept", "reject", "warn" or "pipeline-reject".
 */
bool verdict_is(const struct verdict *verdict, const char *expected);

#endif
