/* What the tests use, beyond vk/vulkan.h, of the extensions that Debian's headers lack. */
#ifndef TESTS_LAYER_NEWER_H
#define TESTS_LAYER_NEWER_H

#include "vk/vulkan.h"

#ifndef VK_EXT_shader_object
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT ((VkStructureType)1000482000)
#endif

#ifndef VK_KHR_maintenance5
#define VK_KHR_MAINTENANCE_5_EXTENSION_NAME "VK_KHR_maintenance5"
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR ((VkStructureType)1000470000)
#endif

#ifndef VK_KHR_pipeline_binary
#define VK_KHR_PIPELINE_BINARY_EXTENSION_NAME "VK_KHR_pipeline_binary"
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_FEATURES_KHR ((VkStructureType)1000483000)
#endif

#ifndef VK_EXT_descriptor_heap
#define VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT ((VkStructureType)1000135004)
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT ((VkStructureType)1000135009)
#define VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT 0x1000000000ULL

typedef struct VkPushDataInfoEXT {
    VkStructureType sType;
    const void *pNext;
    uint32_t offset;
    struct {
        const void *address;
        size_t size;
    } data;
} VkPushDataInfoEXT;

typedef void(VKAPI_PTR *PFN_vkCmdPushDataEXT)(VkCommandBuffer, const VkPushDataInfoEXT *);
#endif

/* The shape of each extension's structure that has a single feature. */
struct one_feature {
    VkStructureType sType;
    void *pNext;
    VkBool32 value;
};

#endif
