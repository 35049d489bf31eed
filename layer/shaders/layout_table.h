/* The descriptor counts of one device's set layouts and pipeline layouts. Any thread may use the
 * table, which may be NULL. Where memory runs out, a layout's counts are just not known. */
#ifndef LAYER_SHADERS_LAYOUT_TABLE_H
#define LAYER_SHADERS_LAYOUT_TABLE_H

#include "mend/mend.h"
#include "vk/vulkan.h"

/* A pipeline has the first, and a shader object the others. */
struct stage_layout {
    VkPipelineLayout pipeline;
    const VkDescriptorSetLayout *sets;
    uint32_t set_count;
};

enum layout_kind { LAYOUT_OF_SET, LAYOUT_OF_PIPELINE, LAYOUT_KIND_COUNT };

struct layout_table *layout_table_create(void);
void layout_table_destroy(struct layout_table *table);

void layout_table_add_set(struct layout_table *table, VkDescriptorSetLayout handle,
                          const VkDescriptorSetLayoutCreateInfo *info);
void layout_table_add_pipeline(struct layout_table *table, VkPipelineLayout handle,
                               const VkPipelineLayoutCreateInfo *info);

/* Before the driver destroys it, since another thread may then be given the same handle. */
void layout_table_remove(struct layout_table *table, enum layout_kind kind, uint64_t handle);

/* Sets the stage's bindings, which go into `arena`. */
void layout_table_read(struct layout_table *table, struct stage_layout layout, struct arena *arena,
                       struct mend_stage *stage);

#endif
