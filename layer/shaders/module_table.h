/* Where a shader's code came from, as far as the stages that use it must know: WGSL may ask for a
 * subgroup size, or be compiled only once its overrides have values. */
#ifndef LAYER_SHADERS_MODULE_TABLE_H
#define LAYER_SHADERS_MODULE_TABLE_H

#include "mend/mend.h"
#include "vk/vulkan.h"

struct origin {
    bool is_wgsl; /* as the application gave it, and not through a replacement */
    struct mend_entries entries;

    bool awaits_pipeline;
    struct mend_input input; /* to be mended again for each stage, if it awaits one */
};

static inline bool origin_matters(const struct origin *origin)
{
    return origin->is_wgsl || origin->entries.count || origin->awaits_pipeline;
}

/* The origins that matter, of one device's shader modules. Any thread may use them, and they take
 * their lock only while they hold one. */
struct origins;

/* NULL if memory runs out. */
struct origins *origins_create(void);
void origins_destroy(struct origins *origins);

/* Keeps a copy of all that the origin points to. False if memory runs out. */
bool origins_add(struct origins *origins, VkShaderModule module, const struct origin *origin);

/* For these two, `origins` may be NULL. What is found lasts as long as the module. */
const struct origin *origins_find(struct origins *origins, VkShaderModule module);
void origins_remove(struct origins *origins, VkShaderModule module);

#endif
