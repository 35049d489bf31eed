/* Plan and shader in; shader, diagnostics and events out. The layer and the command line both call
 * mend_shader(), so what is seen offline is what the driver gets. It writes no log, dump or record:
 * its callers hand the result to logging/. */
#ifndef MEND_MEND_H
#define MEND_MEND_H

#include "base/os.h"
#include "config/plan/plan.h"
#include "mend/code.h"
#include "wgsl/wgsl.h"

struct glsl_tools;
struct spirv_tools;
struct watch;

/* A stage of a pipeline, or a shader object. */
struct mend_stage {
    enum ir_stage kind;                  /* 0 for any */
    const struct pass_binding *bindings; /* of its layout, sorted */
    uint32_t binding_count;
};

/* For a caller that runs the result itself, with the values that it gives here. */
extern const struct mend_stage mend_any_stage;

struct mend_input {
    struct code code;

    /* If it has text, this is the shader, and there is no `code`. The path may be NULL. */
    struct wgsl_source wgsl;

    /* The companions; each is NULL if it is not to be had. */
    const struct spirv_tools *tools;
    const struct glsl_tools *glsl;

    struct watch *watch; /* of mend/watch/watch.h; NULL unless NaNs are watched for */

    /* Unless it is NULL, this stands in for the replacement that the plan selects. */
    const struct replacement *replacement;
    struct os_file replacement_file;

    /* No driver is waiting. Even a module with nothing to mend is lifted and emitted, which finds
     * out if it is malformed. */
    bool offline;

    /* The rest bears on WGSL, which may also be a replacement's. */
    const struct ir_target *target; /* NULL for ir_offline_target */

    bool debug_info;

    /* Unless it is NULL, this sees the lowered module inside its job, before the tree goes. */
    void (*inspect)(void *data, const struct wgsl_module *module, const struct wgsl_output *output);
    void *inspect_data;

    /* NULL while no stage is known. Offline, overrides then have their defaults. */
    const struct wgsl_pipeline *pipeline;
    bool is_checked; /* an earlier call has taken this shader, and awaits the pipeline */

    /* Unless it is NULL, the result serves this stage alone, and SPIR-V is specialized too: by the
     * values of `pipeline`, which then all have ids and bytes. */
    const struct mend_stage *stage;
};

/* The shader as it was received, SPIR-V or WGSL. Its hash is of these bytes. */
struct mend_bytes {
    const void *bytes;
    size_t size;
};

static inline struct mend_bytes mend_input_bytes(const struct mend_input *input)
{
    return input->wgsl.text ? (struct mend_bytes){input->wgsl.text, input->wgsl.size}
                            : (struct mend_bytes){input->code.words, input->code.size};
}

enum mend_event_kind {
    /* Changes that are in the result. */
    MEND_REPLACED,
    MEND_WATCHED,
    MEND_PASS_APPLIED,
    MEND_POLYFILL_APPLIED,

    /* `count` places were left alone. */
    MEND_PASS_REFUSED,
    MEND_POLYFILL_REFUSED,

    /* The shader has gone on without this. */
    MEND_REPLACEMENT_FAILED,
    MEND_WATCH_FAILED,
    MEND_OPTIMISER_FAILED,
    MEND_PASS_FAILED,
    MEND_POLYFILL_FAILED,

    /* Offline, there is no pipeline to take specialization constants from. */
    MEND_LACKS_PIPELINE,

    /* Validation was asked for, but the validator does not take the original either. */
    MEND_ORIGINAL_INVALID,
    MEND_ORIGINAL_UNREADABLE,
};

struct mend_event {
    enum mend_event_kind kind;
    struct pass_choice pass;
    const struct polyfill *polyfill;
    const struct replacement *replacement;
    struct os_file file; /* the replacement's, for MEND_REPLACED */
    uint32_t count;      /* of places; 0 for a change of the whole module */
    const char *reason;  /* for all but changes */
    struct mend_event *next;
};

#define MEND_FOR_EACH_EVENT(name, result)                                                          \
    for (const struct mend_event *name = (result)->events; name; name = name->next)

struct mend_entries {
    const struct wgsl_entry *items;
    uint32_t count;
};

/* What the rules ask of a stage's subgroups, and all of the shader that bears on it. */
struct mend_subgroups {
    struct subgroup_options options; /* if none is given, the rest is not filled in */
    struct workgroup workgroup;      /* all zeros if it has none, or that is not known */
    bool always_vary;                /* whatever the stage's flags say, as from SPIR-V 1.6 */
    bool has_cooperative_matrices;
};

enum mend_status {
    MEND_UNCHANGED, /* there was nothing to mend */
    MEND_CHANGED,
    MEND_GAVE_UP, /* it could not be mended, and the original stands */
    MEND_REFUSED, /* it could not be mended, and the original must not reach the driver */
};

struct mend_result {
    enum mend_status status;
    struct code code; /* the caller's own pointer, unless it is MEND_CHANGED or offline */
    bool required;    /* it is changed, and the original must not reach the driver instead */
    bool incomplete;  /* something that was asked for was not done */
    const char *why;  /* it could not be mended; else NULL */

    struct mend_event *events; /* in their order */

    /* Whether the plan may bear on it, and what the selectors then saw of it. The hash is 0 unless
     * something has needed it. */
    bool is_selected;
    struct shader shader;

    /* For a shader that came as WGSL. If there is an error, `why` is its headline. */
    struct wgsl_diagnostics diagnostics;
    struct code compiled; /* before any pass */

    /* Of code that was compiled from WGSL. */
    struct mend_entries entries;
    struct compiler_options compiler;

    struct mend_subgroups subgroups; /* for input->stage */

    /* Each stage takes another call, with `pipeline`, `stage` and `is_checked`. Until then SPIR-V
     * has the cures that need no pipeline, and WGSL with overrides has code that will do for a
     * shader module but for no pipeline. */
    bool awaits_pipeline;
};

/* The first of this kind, or NULL. */
struct mend_event *mend_find_event(const struct mend_result *result, enum mend_event_kind kind);

/* All of the result goes into `arena`. Any number of threads may share a plan. A shader with
 * nothing to mend costs one scan: no allocation, no lock and no hash. */
struct mend_result mend_shader(const struct plan *plan, const struct mend_input *input,
                               struct arena *arena);

#endif
