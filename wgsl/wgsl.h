/* WGSL text to IR. Everything here runs inside a job and lives in its arena. An error in the
 * text is added to the diagnostics and fails the job, as FAILURE_MALFORMED or FAILURE_LIMIT,
 * with the error's headline as the message. The caller provides the default floating-point mode.
 * ¶ In this folder, "WGSL #limits" cites an anchor of https://gpuweb.github.io/gpuweb/wgsl/. */
#ifndef WGSL_WGSL_H
#define WGSL_WGSL_H

#include "base/job.h"
#include "ir/builder/target.h"
#include "wgsl/diagnostics.h"

/* A module needs an entry point, so a source without one gets this. It cannot clash, since no WGSL
 * name starts with two underscores. */
#define WGSL_NO_ENTRY_POINT "__no_entry_point"

struct wgsl_module; /* wgsl/tree.h */
struct wgsl_type;   /* wgsl/types/type.h */

struct wgsl_source {
    const char *path; /* what diagnostics call it */
    const char *text; /* UTF-8, perhaps after a byte-order mark; no NUL need follow */
    size_t size;
    /* For a polyfill, the scalar, vector or matrix that `T` names; else NULL. */
    const struct wgsl_type *given_type;
    /* A sampler may share its binding, as one half of a combined image sampler. */
    bool is_replacement;
    uint8_t result_width, operand_width; /* a polyfill's RESULT_WIDTH and OPERAND_WIDTH */
};

/* A value for an override. An unknown id is ignored, as in Vulkan, but an unknown name is an error.
 */
struct wgsl_override_value {
    const char *name; /* the override's name, or its id in decimal; NULL to go by `id` */
    uint32_t id;
    const void *bytes; /* as in VkSpecializationInfo; NULL to take `number` */
    size_t size;
    double number;
};

/* Which of the overrides that are given no value stay specialization constants, if they can. */
enum wgsl_kept_overrides { WGSL_KEEP_NONE, WGSL_KEEP_DEFAULTED, WGSL_KEEP_ALL };

struct wgsl_pipeline {
    const char *entry_point; /* NULL for all of them */
    const struct wgsl_override_value *values;
    size_t value_count;
    /* An override may lack a value, as then does all that depends on it. The lowered module is
     * only to be inspected, and not to be emitted. */
    bool is_partial;
    enum wgsl_kept_overrides keeps;
};

/* Parses and checks the whole module, as WebGPU does at shader creation. Overrides have no
 * values here, so the result can be lowered only if wgsl_needs_pipeline() is false. WGSL
 * #shader-lifecycle. */
const struct wgsl_module *wgsl_check(struct job *job, const struct wgsl_source *source,
                                     struct wgsl_diagnostics *diagnostics);

/* The same, but the first error in the text ends it, and gives NULL. */
const struct wgsl_module *wgsl_try_check(struct job *job, const struct wgsl_source *source,
                                         struct wgsl_diagnostics *diagnostics);

/* For a source that has passed wgsl_check(): parses it again and checks only what the entry points
 * reach, with the overrides as constants. Its errors are WebGPU's pipeline-creation errors, and it
 * repeats no warning. Overrides stay specialization constants as the pipeline `keeps` them, with a
 * warning of each that the target cannot express. The module is to be lowered for that target. */
const struct wgsl_module *wgsl_check_pipeline(struct job *job, const struct wgsl_source *source,
                                              const struct wgsl_pipeline *pipeline,
                                              const struct ir_target *target,
                                              struct wgsl_diagnostics *diagnostics);

/* --- Lowering. Its only errors are what the target lacks, as FAILURE_MALFORMED, and limits. --- */

struct wgsl_options {
    bool flip_y;     /* negate the y of a vertex's position */
    bool debug_info; /* names, the source and lines */
    /* The module will only be emitted, so it may be packed, as in ir/pack.h. That takes a little
     * longer and much less memory. */
    bool may_pack;
};

/* An entry point, and what its pipeline stage needs. */
struct wgsl_entry {
    const char *name;
    enum ir_stage stage;
    /* It reads `subgroup_size`, which Vulkan makes the real size only for a stage with
     * ALLOW_VARYING_SUBGROUP_SIZE or a required size. */
    bool reads_subgroup_size;
    uint32_t subgroup_size; /* if not 0, the stage requires this size and full subgroups */
};

struct wgsl_output {
    struct ir_module *module; /* at most SPIR-V 1.3 */
    const struct wgsl_entry *entries;
    uint32_t entry_count; /* if 0, the module has an empty one, since SPIR-V needs one */
    uint32_t features;    /* a bit for each enum ir_feature that it has required of the target */
};

/* Whether a wgsl_check() module must go through wgsl_check_pipeline(), as one with overrides must.
 */
bool wgsl_needs_pipeline(const struct wgsl_module *module);

/* For what wgsl_check_pipeline() gave, or what wgsl_check() gave if it needs no pipeline. It adds
 * to the diagnostics of that call. */
struct wgsl_output wgsl_lower(const struct wgsl_module *module, const struct ir_target *target,
                              const struct wgsl_options *options);

/* The module that the driver gets in place of a wgsl_check() module whose overrides have no
 * values yet. It is SPIR-V 1.0 with the hash, every entry point as an empty function, and every
 * override's SpecId. */
struct ir_module *wgsl_placeholder(const struct wgsl_module *module, uint64_t source_hash);

#endif
