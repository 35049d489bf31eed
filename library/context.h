/* The inside of a context. The command makes its own, around a plan that follows the variables and
 * the rule folders, and around the companions that it links. */
#ifndef LIBRARY_CONTEXT_H
#define LIBRARY_CONTEXT_H

#include "library/result.h"
#include "logging/logger.h"

struct shadermend_context {
    const struct plan *plan;
    const struct ir_target *target; /* NULL for ir_offline_target */
    const struct spirv_tools *tools;
    const struct glsl_tools *glsl;
    struct logger *logger; /* NULL to have each result take its shader's messages */
};

/* shadermend_context_create(), which reports into `result`. NULL on an error. */
struct shadermend_context *library_context_create(struct library_result *result,
                                                  const struct shadermend_context_options *given);

/* mend_shader() for the context, with the log and the dump, which go by `name`. The caller reports
 * `why` and the diagnostics. `log` is NULL for the plan's. */
struct mend_result library_mend(const struct shadermend_context *context, const char *name,
                                struct mend_input input, struct arena *arena,
                                const struct log *log);

/* shadermend_mend(), for a module that has a name. */
const struct shadermend_result *library_mend_named(const struct shadermend_context *context,
                                                   const char *name, struct code code);

#endif
