/* What the layer knows of the structures that it meets in chains. */
#ifndef VK_STRUCTURES_H
#define VK_STRUCTURES_H

#include "config/identity/vulkan_features.h"
#include "vk/vulkan.h"

#include <stddef.h>

#define STRUCTURE_NEVER UINT32_MAX

struct structure {
    uint32_t type;
    uint32_t size;

    /* The rest describes structures of features, and is zero for any other. */
    uint32_t feature_count;
    const uint16_t *features; /* each member's index in vulkan_feature_names */

    /* Versions of Vulkan, or STRUCTURE_NEVER. */
    uint32_t core_from;
    uint32_t standalone_from; /* from which its extensions depend on no other */

    const char *extensions[2]; /* each of which brings it; NULL where there are fewer */
};

/* Those of vk.xml, in the order of their types. */
extern const struct structure structure_table[];
extern const size_t structure_count;

/* NULL for a type that is newer than the table, or that is no part of Vulkan. */
const struct structure *structure_find(VkStructureType type);

/* The place among the structure's members of a result of vulkan_feature_find(), or -1. `structure`
 * may be NULL. */
int structure_feature_index(const struct structure *structure, int feature);

/* Adds the features that are true in `values`, its members. `structure` may be NULL. */
void structure_collect_features(const struct structure *structure, const VkBool32 *values,
                                struct feature_set *features);

/* The members of a structure of features. As with strchr(), constness is the caller's business. */
static inline VkBool32 *structure_feature_values(const void *structure)
{
    return (VkBool32 *)((const VkBaseInStructure *)structure + 1);
}

#endif
