/* Running passes over a module. */
#ifndef PASSES_WALK_H
#define PASSES_WALK_H

#include "passes/registry.h"

struct ir_module;

/* Widths of floats, as bits. */
enum { PASS_WIDTH_16 = 16, PASS_WIDTH_32 = 32, PASS_WIDTH_64 = 64 };

/* The limits and properties of the device that passes must respect. */
struct pass_device {
    float point_size_range[2];
    bool has_subgroup_shuffle, has_subgroup_ballot;
    uint8_t round_to_even_widths, denorm_preserve_widths, signed_zero_inf_nan_widths;
    /* VkShaderFloatControlsIndependence */
    enum pass_independence {
        PASS_INDEPENDENT_32,
        PASS_INDEPENDENT_ALL,
        PASS_INDEPENDENT_NONE
    } rounding_independence,
        denorm_independence;

    uint32_t conditions; /* enum pass_condition; 0 until there is a logical device */
};

/* Stands in where there is no device: every optional operation and float control, and Vulkan's
 * least range of point sizes for large points. */
extern const struct pass_device pass_offline_device;

/* The value that a pipeline gives to the specialization constant with this SpecId. */
struct pass_constant {
    uint32_t id;
    uint64_t bits;
};

/* A binding's descriptorCount. */
struct pass_binding {
    uint32_t set, binding, count;
};

/* By set, then by binding; for qsort(). */
int pass_compare_bindings(const void *a, const void *b);

/* What a pipeline, or a shader object, knows of one of its stages. */
struct pass_pipeline {
    bool is_pending; /* there will be one, and the shader can be mended again for it */
    const struct pass_constant *constants;
    uint32_t constant_count;
    const struct pass_binding *bindings; /* sorted */
    uint32_t binding_count;
};

/* It leaves every constant at its default, and knows no layout. */
extern const struct pass_pipeline pass_default_pipeline;

/* That of `freeze-spec-constants`, which mend/ also runs for its own ends. */
unsigned pass_index_of_freeze(void);

/* What to run. */
struct pass_request {
    struct pass_set passes;
    const struct pass_value *values; /* by registry index; may be NULL if no pass has a parameter */
    const struct pass_device *device;
    const struct pass_pipeline *pipeline; /* NULL where there is none */
};

/* What one pass has done to a module. */
struct pass_tally {
    uint32_t changes;           /* places rewritten; 1 for a whole-module pass */
    uint32_t refusals;          /* places left alone that the log should mention */
    const char *refusal_reason; /* the first one's, a string literal */
    bool lacks_pipeline;        /* it has asked for one in vain */
};

/* What happened. It is kept up to date, so it holds after the job has failed too. */
struct pass_outcome {
    struct pass_set changed;               /* if empty, the original words stand: do not emit */
    struct pass_tally tallies[PASS_LIMIT]; /* by registry index */
    int running;                           /* the pass that failed the job, or -1 */
};

/* Runs the passes in registry order, inside the module's job. If the job fails while a pass is
 * running, the caller can lift the module again and go on without that pass. */
void pass_walk(struct ir_module *module, const struct pass_request *request,
               struct pass_outcome *outcome);

/* A walk with one pass, for pass_default_pipeline. It says whether that has changed anything. */
bool pass_walk_alone(struct ir_module *module, unsigned index, struct pass_value value,
                     const struct pass_device *device);

struct ir_watch;

/* Adds the passes' triggers to `watch`, for ir_scan(). */
void pass_watch_triggers(struct ir_watch *watch, const struct pass_set *passes);

/* The same for the triggers that a pass has from its value: the instructions that it lists. */
void pass_watch_value(struct ir_watch *watch, unsigned index, const struct pass_value *value);

#endif
