/* A layer below Shadermend that notes what comes down. It can also stand in for the driver at every
 * creation call, which gives lavapipe the extensions that it lacks and keeps bad shaders away from
 * it.
 *
 * Test programs link the very library that the loader opens, and so share `recorder`. It is for one
 * thread. */
#ifndef TESTS_LAYER_RECORDER_H
#define TESTS_LAYER_RECORDER_H

#include "base/macros.h"
#include "tests/layer/newer.h"

#include <stdbool.h>

#define RECORDER_LAYER "VK_LAYER_SHADERMEND_recorder"

enum { RECORDER_SHADER_LIMIT = 16, RECORDER_BINARY_SIZE = 32 };

struct recorded_shader {
    const void *code; /* for comparing only */
    size_t size;
    uint64_t hash;
    bool negates; /* it holds an OpFNegate */
    bool kills;   /* it holds an OpKill */
    bool is_specializable;
    bool has_half_io; /* it declares StorageInputOutput16 */
};

struct recorder {
    /* Answer the creation calls here. A module's or shader's handle is then the hash of its code,
     * and a pipeline's handle is its layout, which a test can use as a tag. */
    bool is_driver;
    bool is_vulkan_1_0; /* the device says so, whatever it is */
    uint32_t vendor_id; /* likewise, with driver_id, unless it is 0 */
    VkDriverId driver_id;
    bool skips_stages;      /* never look at the stages of pipelines */
    VkResult module_result; /* of the mock driver's vkCreateShaderModule */
    uint64_t failing_tag;   /* the mock driver answers this pipeline with COMPILE_REQUIRED */

    /* Optional. */
    void (*on_instance)(const VkInstanceCreateInfo *info);
    void (*on_list_extensions)(void);
    void (*on_device)(const VkDeviceCreateInfo *info);
    void (*on_pipelines)(const void *infos);
    void (*on_shader_objects)(const VkShaderCreateInfoEXT *infos);

    struct recorded_shader
        shaders[RECORDER_SHADER_LIMIT]; /* the first ones, from any creation call */
    unsigned shader_count;
    int live_modules;

    /* The mock driver's one pipeline binary is the key of the pipeline that it compiled last. */
    uint64_t compiled_key, loaded_binary;

    /* Of the last call that took an array. */
    const void *infos;
    uint32_t info_count;
    VkDeferredOperationKHR operation;
};

EXPORTED extern struct recorder recorder;

/* The vkGetDeviceProcAddr below the recorder. */
EXPORTED extern PFN_vkGetDeviceProcAddr recorder_get_next;

struct recorder_row {
    const char *name;
    PFN_vkVoidFunction function;
};

/* What the recorder answers for a device's function of this name; NULL if it has no hook. */
EXPORTED PFN_vkVoidFunction recorder_hook(const char *name);

#endif
