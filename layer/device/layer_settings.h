/* VK_EXT_layer_settings: the settings that the application gives. */
#ifndef LAYER_DEVICE_LAYER_SETTINGS_H
#define LAYER_DEVICE_LAYER_SETTINGS_H

#include "config/settings.h"
#include "vk/vulkan.h"

/* Those for this layer, in the order of the chain. They point into it. None if memory runs out. */
struct application_settings layer_settings_find(struct arena *arena,
                                                const VkInstanceCreateInfo *info);

#endif
