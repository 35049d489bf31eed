/* The layer that came with this program. A build folder and an installation are laid out alike. */
#ifndef CLI_COMMON_LAYER_FILES_H
#define CLI_COMMON_LAYER_FILES_H

#include "base/arena.h"

#include <shadermend/wgsl.h>
#include <stdbool.h>
#include <vulkan/vulkan.h>

/* Under share/, or under any other folder that the loader searches. */
#define LAYER_MANIFEST_FOLDER "vulkan/implicit_layer.d"

/* The first loader that reads VK_IMPLICIT_LAYER_PATH and VK_ADD_IMPLICIT_LAYER_PATH. */
#define FIRST_LOADER_WITH_IMPLICIT_PATHS VK_MAKE_API_VERSION(0, 1, 3, 296)

/* The folder that holds our bin/ and share/, or NULL after an error has been reported. */
const char *layer_prefix(struct arena *arena);

/* Sets this process's variables so that the programs it starts load that layer, whether it is
 * installed or not. On false an error has been reported. */
bool layer_enable(struct arena *arena);

/* Steam's launch option that switches the layer on, in live mode if need be. */
const char *layer_launch_option(struct arena *arena, bool is_live);

/* Whether the loader finds a manifest of the layer. */
bool layer_is_installed(struct arena *arena);

/* Whether the loader has put the layer into this device's instance. */
bool layer_is_active(struct arena *arena, VkPhysicalDevice device);

#endif
