/* What the front end makes of a source. */
#ifndef TESTS_WGSL_SUPPORT_CHECKED_H
#define TESTS_WGSL_SUPPORT_CHECKED_H

#include "wgsl/wgsl.h"

enum outcome { ACCEPTED, REJECTED, PIPELINE_REJECTED };

struct checked {
    enum outcome outcome;
    const struct wgsl_module *module; /* the last one that passed */
    struct wgsl_diagnostics diagnostics;
    struct job job; /* the caller frees it */
};

/* Checks the module and then, unless it is NULL, the pipeline. */
void check_source(struct checked *checked, const struct wgsl_source *source,
                  const struct wgsl_pipeline *pipeline);

/* The diagnostics as people read them. */
const char *messages_of(struct checked *checked);

/* Whether it is what the conformance suite calls "accept", "reject", "warn" or "pipeline-reject".
 */
bool has_outcome(const struct checked *checked, const char *expected);

#endif
