/* The structures by which VK_EXT_descriptor_heap maps a shader's bindings. Debian 12's headers lack
 * them, so these have their layouts and names of our own. */
#ifndef VK_DESCRIPTOR_MAPPING_H
#define VK_DESCRIPTOR_MAPPING_H

#include "vk/vulkan.h"

#define STRUCTURE_TYPE_DESCRIPTOR_MAPPING ((VkStructureType)1000135005)
#define STRUCTURE_TYPE_DESCRIPTOR_MAPPINGS ((VkStructureType)1000135006)

/* Some of VkDescriptorMappingSourceEXT. */
enum mapping_source {
    MAPPING_CONSTANT_OFFSET = 0,
    MAPPING_PUSH_INDEX = 1,
    MAPPING_INDIRECT_INDEX = 2,
    MAPPING_INDIRECT_INDEX_ARRAY = 3,
    MAPPING_PUSH_ADDRESS = 6,
    MAPPING_SHADER_RECORD_INDEX = 8,
};

#define MAPPING_WITH_SAMPLER(before, after)                                                        \
    struct {                                                                                       \
        uint32_t offsets[before];                                                                  \
        const VkSamplerCreateInfo *sampler;                                                        \
        uint32_t sampler_offsets[after];                                                           \
    }

/* VkDescriptorSetAndBindingMappingEXT */
struct descriptor_mapping {
    VkStructureType sType;
    const void *pNext;
    uint32_t set, first_binding, binding_count, resource_mask, source;
    union {
        MAPPING_WITH_SAMPLER(2, 2) constant_offset;
        MAPPING_WITH_SAMPLER(4, 5) index; /* pushed, in an array or in a shader record */
        MAPPING_WITH_SAMPLER(5, 6) indirect_index;
    };
};

/* VkShaderDescriptorSetAndBindingMappingInfoEXT */
struct descriptor_mappings {
    VkStructureType sType;
    const void *pNext;
    uint32_t count;
    const struct descriptor_mapping *items;
};

#ifdef VK_EXT_descriptor_heap
_Static_assert(sizeof(struct descriptor_mapping) == sizeof(VkDescriptorSetAndBindingMappingEXT),
               "the layouts differ");
#endif

#endif
