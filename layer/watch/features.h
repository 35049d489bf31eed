/* What the NaN watch needs enabled. */
#ifndef LAYER_WATCH_FEATURES_H
#define LAYER_WATCH_FEATURES_H

#include "base/log.h"
#include "vk/device_request.h"

/* Adds the instance extension that buffer addresses depend on before Vulkan 1.1. */
void watch_prepare_instance(VkInstanceCreateInfo *info, uint32_t api_version, struct arena *arena);

/* Returns the stages that can be watched, as a mask of enum ir_stage, and warns of the others. */
uint32_t watch_enable_features(struct device_request *request,
                               const struct physical_device *physical, const struct log *log);

#endif
