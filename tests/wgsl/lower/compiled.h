/* The compiler, called in process, and the targets that the tests give it. */
#ifndef TESTS_WGSL_LOWER_COMPILED_H
#define TESTS_WGSL_LOWER_COMPILED_H

#include "ir/module.h"
#include "mend/code.h"
#include "wgsl/wgsl.h"

/* Vulkan 1.0 with only the features for which the lowering has no substitute, and no subgroups. */
struct ir_target oldest_target(void);

/* The caller fills the first four, and frees the job afterwards. */
struct compiled {
    struct wgsl_source source;
    struct wgsl_pipeline pipeline;
    struct ir_target target;
    struct wgsl_options options;

    struct wgsl_output output;
    struct code code;
    struct wgsl_diagnostics diagnostics;
    struct job job;
};

/* NULL, or the first line of the error. */
const char *compile(struct compiled *compiled);

/* A source named test.wgsl. */
struct wgsl_source source_of(const char *text);

/* How many such instructions a module has. */
unsigned count_of(const struct ir_module *module, ir_op op);

#endif
