/* One call that creates shader modules, pipelines or shader objects. Whichever call it is, each of
 * its shaders goes through create_call_mend(). */
#ifndef LAYER_SHADERS_CREATE_CALL_H
#define LAYER_SHADERS_CREATE_CALL_H

#include "layer/device/logical_device.h"

/* What became of a shader, or of a structure that holds some, from the least to the most serious.
 */
enum change {
    CHANGE_NONE,
    CHANGE_MADE,
    CHANGE_REFUSED, /* there is no code that the driver could be given */
};

static inline enum change change_of_both(enum change a, enum change b)
{
    return a > b ? a : b;
}

/* What live mode is told of one stage. */
struct mended_stage {
    struct mend_input input;
    struct outcome outcome;
    struct mended_stage *next;
};

/* What the call holds lasts until create_call_close(). */
struct create_call {
    const struct logical_device *device;
    const struct device_plan *device_plan;
    bool is_query; /* nothing is logged or dumped, as where the driver only computes a key */

    bool is_twin;                     /* its shaders have been counted before */
    struct live_plan *live_plan;      /* which holds `device_plan` in live mode */
    struct mended_stage **next_stage; /* unless it is NULL, each stage is added here */

    bool out_of_memory; /* something that was mended could not be put in its place */
    bool needs_changes; /* the call must not go down as the application made it */
    struct temporary_module *temporary_modules;
    struct arena arena;
};

/* Under the device's plan of the moment. */
struct create_call create_call_open(VkDevice handle, bool is_query);

/* Takes a create-info's code and its chain, in either of which there may be WGSL. It replaces them
 * on CHANGE_MADE, and sets `shader` in any case. */
enum change create_call_mend(struct create_call *call, const void **chain, struct code *code,
                             struct shader_info *shader);

/* The same for a shader that has already been taken from its create-info. If `input.is_checked`,
 * `shader` comes from the earlier call. */
enum change create_call_mend_input(struct create_call *call, struct mend_input input,
                                   struct code *code, struct shader_info *shader);

/* Sets `*module` to one that lasts for this call, or else sets `out_of_memory`. */
void create_call_make_temporary_module(struct create_call *call, VkShaderModuleCreateFlags flags,
                                       struct code code, VkShaderModule *module);

/* NULL if memory runs out, which sets `out_of_memory`. */
void *create_call_allocate(struct create_call *call, size_t count, size_t size);
void *create_call_copy(struct create_call *call, const void *items, size_t count, size_t size);

/* After `out_of_memory`: logs it, and says whether the application's own structures may go down. If
 * not, the call fails with VK_ERROR_OUT_OF_HOST_MEMORY. */
bool create_call_fall_back(const struct create_call *call);

void create_call_close(struct create_call *call);

#endif
