/* A VkDeviceCreateInfo on its way down, with the layer's changes to it. */
#ifndef VK_DEVICE_REQUEST_H
#define VK_DEVICE_REQUEST_H

#include "vk/physical_device.h"

/* Start with {.info = *original}. It points into itself, so it must not move. */
struct device_request {
    VkDeviceCreateInfo info;

    VkPhysicalDeviceFeatures core_features;
    struct patched_feature *patched;
    struct arena arena;
};

/* The features that the request turns on. */
struct feature_set device_request_features(const struct device_request *request);

/* Each enum pass_condition that holds on the requested device. */
uint32_t device_request_conditions(const struct device_request *request);

/* Turns a feature on, with the extension that it may need. False if the device's version of Vulkan
 * does not allow that, if the feature is out of reach in read-only memory, or if memory runs out.
 */
bool device_request_enable(struct device_request *request, const struct physical_device *physical,
                           const char *name);

/* Turns a feature off in every structure that holds it. */
bool device_request_disable(struct device_request *request, const char *name);

/* Also gives the application's own structures back as they were. */
void device_request_free(struct device_request *request);

#endif
