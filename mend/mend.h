/* Plan and shader in, shader out. The layer and the command line both call mend_shader(), so what
 * is seen offline is what the driver gets. */
#ifndef MEND_MEND_H
#define MEND_MEND_H

#include "base/arena.h"
#include "base/hash.h"
#include "mend/code.h"
#include "wgsl/wgsl.h"

#include <stdbool.h>

struct plan;
struct settings;
struct spirv_tools;

/* What the pointers lead to must outlive the mender. */
struct mender_setup {
    const struct plan *plan;
    const struct settings *settings;

    /* NULL to open the companion library, should the plan or the settings need it. */
    const struct spirv_tools *tools;

    /* No driver is waiting. Even a module with nothing to mend is lifted and emitted, which finds
     * out if it is malformed, and it is left to the caller to report mend_result.why. */
    bool offline;
};

/* A plan, made ready for shaders. Any number of threads may use one at a time. */
struct mender;

/* NULL if memory runs out. */
struct mender *mender_create(const struct mender_setup *setup);
void mender_destroy(struct mender *mender);

/* Whether mend_shader() would leave all SPIR-V alone and record none, so that only WGSL needs it.
 */
bool mender_is_idle(const struct mender *mender);

/* Differs between two menders that may give the driver different code, or dump it elsewhere. */
struct digest mender_fingerprint(const struct mender *mender);

/* Makes this the run that `shadermend doctor --last` tells of. A second call does nothing. */
void mender_start_record(const struct mender *mender);

struct mend_input {
    struct code code;
    const char *name; /* what the log calls it; NULL for "shader HASH" */
    bool is_query;    /* it will not be compiled, so do not dump it, count it or log about it */

    /* If it has text, this is the shader, and there is no `code`. The path may be NULL. */
    struct wgsl_source wgsl;

    /* The rest bears on WGSL, which may also be a replacement's. */
    const struct ir_target *target; /* NULL for ir_offline_target */

    /* NULL while no stage is known. Offline, overrides then have their defaults. */
    const struct wgsl_pipeline *pipeline;
    bool is_checked; /* an earlier call has taken this shader, and awaits the pipeline */
};

struct mend_entries {
    const struct wgsl_entry *items;
    uint32_t count;
};

enum mend_status {
    MEND_UNCHANGED, /* there was nothing to mend */
    MEND_CHANGED,
    MEND_GAVE_UP, /* it could not be mended, and the original stands */
    MEND_REFUSED, /* it could not be mended, and the original must not reach the driver */
};

struct mend_result {
    enum mend_status status;
    struct code code; /* a driver gets the caller's own pointer unless it is MEND_CHANGED */
    bool required;    /* it is changed, and the original must not reach the driver instead */
    bool incomplete;  /* something that was asked for was not done, and the log says what */
    const char *why;  /* it could not be mended; lasts as long as the arena */

    /* The compiler's errors and warnings for a shader that came as WGSL, in lines; or NULL. */
    const char *diagnostics;

    /* Of code that was compiled from WGSL. */
    struct mend_entries entries;

    /* There are overrides, so the code will do for a shader module but for no pipeline. Each stage
     * takes another call, with `pipeline` and `is_checked`. */
    bool awaits_pipeline;
};

/* New code goes into `arena`. Whatever happened is logged and dumped by the time this returns. A
 * shader with nothing to mend costs one scan: no allocation, no lock and no hash. */
struct mend_result mend_shader(const struct mender *mender, const struct mend_input *input,
                               struct arena *arena);

#endif
