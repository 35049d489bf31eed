/* What a pipeline stage must know about the shader module that it uses: the shader may have to be
 * mended for each stage, WGSL may ask for a subgroup size, a dump records the values of constants,
 * and live mode keeps the shader. */
#ifndef LAYER_SHADERS_MODULE_TABLE_H
#define LAYER_SHADERS_MODULE_TABLE_H

#include "logging/specializations.h"
#include "mend/mend.h"
#include "vk/vulkan.h"

/* What live mode must know of a shader's mending. */
struct outcome {
    unsigned generation; /* of the plan */
    uint64_t hash;       /* of the code that the driver gets */
    bool has_failed_polyfill;
};

struct shader_info {
    bool is_wgsl; /* as the application gave it, and not through a replacement */
    struct mend_entries entries;

    bool awaits_pipeline;
    struct mend_input input; /* to be mended again for each stage, if it awaits one */
    atomic_uint *totals;     /* only then: see struct logged_shader. NULL if memory ran out */

    struct dumped_constants dumped;

    bool is_live;           /* the input is kept */
    struct outcome outcome; /* only then, and before and after mending for a stage */

    /* After mending for a stage. */
    bool has_failed;
    struct mend_subgroups subgroups;
    uint64_t hash;
};

static inline bool shader_info_matters(const struct shader_info *shader)
{
    return shader->is_wgsl || shader->entries.count || shader->awaits_pipeline;
}

/* The shader_info of one device's shader modules, where it matters or has constants to dump. Any
 * thread may use the table, and an empty one takes no lock. */
struct module_table;

/* NULL if memory runs out. */
struct module_table *module_table_create(void);
void module_table_destroy(struct module_table *table);

/* Keeps a copy of all that `shader` points to. False if memory runs out. */
bool module_table_add(struct module_table *table, VkShaderModule module,
                      const struct shader_info *shader);

/* For these two, `table` may be NULL. What is found lasts as long as the module. */
const struct shader_info *module_table_find(struct module_table *table, VkShaderModule module);
void module_table_remove(struct module_table *table, VkShaderModule module);

#endif
