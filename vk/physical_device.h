/* Asking Vulkan what a physical device is. It holds none of the layer's state, so that the command
 * line sees a device exactly as the layer does. */
#ifndef VK_PHYSICAL_DEVICE_H
#define VK_PHYSICAL_DEVICE_H

#include "config/identity/device.h"
#include "vk/structures.h"

/* What an instance offers for asking about its physical devices. */
struct queries {
    uint32_t api_version; /* the application's, without its patch */
    bool has_properties2; /* VK_KHR_get_physical_device_properties2 is enabled */
    PFN_vkEnumerateDeviceExtensionProperties EnumerateDeviceExtensionProperties;
    PFN_vkGetPhysicalDeviceFeatures GetPhysicalDeviceFeatures;
    PFN_vkGetPhysicalDeviceFeatures2 GetPhysicalDeviceFeatures2, GetPhysicalDeviceFeatures2KHR;
    PFN_vkGetPhysicalDeviceMemoryProperties GetPhysicalDeviceMemoryProperties;
    PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties;
    PFN_vkGetPhysicalDeviceProperties2 GetPhysicalDeviceProperties2,
        GetPhysicalDeviceProperties2KHR;
};

/* `info` is what the instance was created with. */
void queries_load(struct queries *queries, PFN_vkGetInstanceProcAddr get, VkInstance instance,
                  const VkInstanceCreateInfo *info);

struct physical_device {
    VkPhysicalDevice handle;
    const struct queries *queries;
    uint32_t api_version; /* the lesser of the application's and the device's, without its patch */
    uint32_t own_version; /* the device's */
    VkExtensionProperties *extensions;
    uint32_t extension_count;

    /* The core function or its KHR alias, whichever this device allows; NULL if neither. */
    PFN_vkGetPhysicalDeviceFeatures2 get_features2;
    PFN_vkGetPhysicalDeviceProperties2 get_properties2;
};

/* `queries` and `arena` must outlive the result. False if memory runs out. */
bool physical_device_open(struct physical_device *physical, const struct queries *queries,
                          VkPhysicalDevice handle, struct arena *arena);

/* False for a NULL name. */
bool physical_device_has_extension(const struct physical_device *physical, const char *name);

/* Whether the device's version or one of its extensions brings this structure of features. */
bool physical_device_has_structure(const struct physical_device *physical,
                                   const struct structure *structure);

bool physical_device_has_feature(const struct physical_device *physical, const char *name);

/* Fills and identifies `device`. Only the features in `wanted` are sure to be asked for, since a
 * layer below may complain of structures that are newer than it; NULL asks for all. */
void physical_device_describe(const struct physical_device *physical,
                              const struct feature_set *wanted, struct device *device);

#endif
