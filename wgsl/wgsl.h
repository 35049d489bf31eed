/* WGSL text to IR. Everything here runs inside a job and lives in its arena. An error in the text
 * is added to the diagnostics and fails the job, as FAILURE_MALFORMED or FAILURE_LIMIT, with the
 * error's first line as the message. The caller provides the default floating-point mode. */
#ifndef WGSL_WGSL_H
#define WGSL_WGSL_H

#include "base/job.h"
#include "base/text.h"

struct wgsl_module; /* wgsl/tree.h */
struct wgsl_type;   /* wgsl/types/type.h */

struct wgsl_source {
    const char *path; /* what diagnostics call it */
    const char *text; /* UTF-8, perhaps after a byte-order mark; no NUL need follow */
    size_t size;
    /* For a polyfill, the scalar, vector or matrix that `T` names; else NULL. */
    const struct wgsl_type *given_type;
};

/* Start with all zeros. The text is for people: each message is "path:line:column: severity: what",
 * the source line, an underline, and then its notes in the same form. */
struct wgsl_diagnostics {
    struct text text;
    uint32_t warning_count;
};

/* A value for an override. One that names no override is ignored, as in Vulkan. */
struct wgsl_override_value {
    const char *name; /* the override's name, or its id in decimal; NULL to go by `id` */
    uint32_t id;
    const void *bytes; /* as in VkSpecializationInfo; NULL to take `number` */
    size_t size;
    double number;
};

struct wgsl_pipeline {
    const char *entry_point; /* NULL for all of them */
    const struct wgsl_override_value *values;
    size_t value_count;
};

/* Parses and checks the whole module, as WebGPU does at shader creation. Overrides have no values
 * here, so the result can be lowered only if it declares none. */
const struct wgsl_module *wgsl_check(struct job *job, const struct wgsl_source *source,
                                     struct wgsl_diagnostics *diagnostics);

/* For a source that has passed wgsl_check(): parses it again and checks only what the entry points
 * reach, with the overrides as constants. Its errors are WebGPU's pipeline-creation errors, and it
 * repeats no warning. */
const struct wgsl_module *wgsl_check_pipeline(struct job *job, const struct wgsl_source *source,
                                              const struct wgsl_pipeline *pipeline,
                                              struct wgsl_diagnostics *diagnostics);

#endif
