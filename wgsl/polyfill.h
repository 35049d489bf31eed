/* Polyfills: a function named `polyfill`, which is lowered into an existing module. Errors are as
 * in wgsl.h. */
#ifndef WGSL_POLYFILL_H
#define WGSL_POLYFILL_H

#include "wgsl/types/type.h"
#include "wgsl/wgsl.h"

struct wgsl_input {
    const char *name;  /* as in its @builtin */
    uint32_t position; /* among all the parameters */
};

struct wgsl_signature {
    const struct wgsl_type *result;    /* NULL if it returns nothing */
    const struct wgsl_type **operands; /* the parameters without @builtin */
    struct wgsl_input *inputs;         /* those with it */
    uint32_t operand_count, input_count;
    uint32_t stages; /* enum ir_stage: those that have all that its body uses */
};

/* wgsl_check(), and that the source has this function and declares no variable, override or entry
 * point. */
const struct wgsl_module *wgsl_check_polyfill(struct job *job, const struct wgsl_source *source,
                                              struct wgsl_diagnostics *diagnostics);

/* The same, but an error that may depend on `T` only gives NULL. */
const struct wgsl_module *wgsl_try_polyfill(struct job *job, const struct wgsl_source *source);

struct wgsl_signature wgsl_polyfill_signature(const struct wgsl_module *polyfill);

/* The host's image, sampler or sampled image for a parameter. It has no padding. */
struct wgsl_host_handle {
    /* A global variable, which the function names itself, since some drivers mishandle handles as
     * arguments. Any other pointer or value is passed. */
    ir_id id;
    ir_id index; /* into the variable, or 0. It is passed unless it is a constant. */
};

struct wgsl_host_handles {
    struct wgsl_host_handle texture, sampler;
    uint32_t are_non_uniform;
};

/* What a call passes in the parameter's place, or 0 for nothing. */
ir_id wgsl_handle_argument(const struct ir_module *host, struct wgsl_host_handle handle);

/* Adds the function, and those that it calls, at the end of a module of the same job. It serves
 * all calls whose handles differ only in the values that are passed. What neither the module's
 * capabilities nor `features`, a bit for each enum ir_feature, allow is an error, which leaves the
 * module unusable. */
ir_id wgsl_lower_polyfill(const struct wgsl_module *polyfill, struct ir_module *host,
                          const struct wgsl_host_handles *handles, uint32_t features);

#endif
