#ifndef LAYER_DEVICE_LOGICAL_DEVICE_H
#define LAYER_DEVICE_LOGICAL_DEVICE_H

#include "layer/device/device_plan.h"
#include "layer/shaders/module_table.h"

/* The next layer's. Those that the device has not enabled are NULL. */
struct device_functions {
    PFN_vkCreateComputePipelines CreateComputePipelines;
    PFN_vkCreateGraphicsPipelines CreateGraphicsPipelines;
    PFN_vkCreatePipelineBinariesKHR CreatePipelineBinariesKHR;
    PFN_vkCreateRayTracingPipelinesKHR CreateRayTracingPipelinesKHR;
    PFN_vkCreateShaderModule CreateShaderModule;
    PFN_vkCreateShadersEXT CreateShadersEXT;
    PFN_vkDestroyDevice DestroyDevice;
    PFN_vkDestroyShaderModule DestroyShaderModule;
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    PFN_vkGetPipelineKeyKHR GetPipelineKeyKHR;
    PFN_vkGetShaderBinaryDataEXT GetShaderBinaryDataEXT;
    PFN_vkGetShaderModuleCreateInfoIdentifierEXT GetShaderModuleCreateInfoIdentifierEXT;
};

/* Read-only once vkCreateDevice has returned. */
struct logical_device {
    VkDevice handle;
    const struct instance *instance;
    struct device_functions next;

    /* The adapter's, or else `reduced`; NULL if shaders go down as they are. */
    const struct device_plan *device_plan;
    /* Without the passes whose features could not be enabled, and with this device's conditions. */
    struct device_plan reduced;

    bool takes_wgsl; /* the layer's own extension is enabled */

    /* Only where WGSL may come, that way or as a replacement. */
    struct ir_target target;
    /* Only there, and for a dump, which does without it if memory runs out. */
    struct module_table *modules;
};

const struct logical_device *logical_device_of(VkDevice handle);

/* Whether the plan may change or dump a shader. */
static inline bool logical_device_sees_shaders(const struct logical_device *device)
{
    return device->device_plan && device->device_plan->sees_shaders;
}

#endif
