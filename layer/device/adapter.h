/* The layer's state for one physical device. It is made when first needed, and is then read-only
 * until the instance is destroyed. */
#ifndef LAYER_DEVICE_ADAPTER_H
#define LAYER_DEVICE_ADAPTER_H

#include "layer/device/device_plan.h"

struct adapter {
    struct physical_device physical;
    struct device description;
    struct device_plan device_plan;

    struct arena arena;
    struct adapter *next;
};

/* NULL if the layer is switched off or memory runs out: the device is then left as it is. */
const struct adapter *adapter_of(struct instance *instance, VkPhysicalDevice handle);

/* All that some pass, or the action `subgroups`, may need. */
struct feature_set features_of_passes(void);

/* Frees a whole list. */
void adapters_free(struct adapter *first);

#endif
