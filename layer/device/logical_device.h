#ifndef LAYER_DEVICE_LOGICAL_DEVICE_H
#define LAYER_DEVICE_LOGICAL_DEVICE_H

#include "layer/device/device_plan.h"
#include "layer/shaders/layout_table.h"
#include "layer/shaders/module_table.h"
#include "layer/shaders/subgroups.h"
#include "layer/watch/device_watch.h"

/* The hooks that a device gets together. */
enum hook_group {
    HOOKS_ALWAYS = 1 << 0,
    HOOKS_SHADERS = 1 << 1, /* the layer looks at its shaders */
    HOOKS_MODULES = 1 << 2, /* it also keeps a table of its modules */
    HOOKS_QUEUES = 1 << 3,  /* it has something to do now and then */
    HOOKS_LIVE = 1 << 4,
    HOOKS_WAITS = 1 << 5,
    HOOKS_LAYOUTS = 1 << 6,
    HOOKS_INSTANCE = 1 << 7,
};

/* The next layer's. Those that the device has not enabled are NULL. */
struct device_functions {
#define FUNCTION(name, group) PFN_vk##name name;
#include "layer/device/functions.inc"
#undef FUNCTION
};

/* Read-only once vkCreateDevice has returned. */
struct logical_device {
    VkDevice handle;
    const struct instance *instance;
    struct messengers *messengers; /* the instance's */
    struct device_functions next;

    /* The adapter's, or else `reduced`; NULL if shaders go down as they are. */
    const struct device_plan *device_plan;
    /* Without the passes whose features could not be enabled, and with this device's conditions. */
    struct device_plan reduced;

    bool takes_wgsl; /* the layer's own extension is enabled */

    /* Only where WGSL may come, that way or as a replacement. */
    struct ir_target target;
    /* Only there, where the plan looks at stages, and for a dump. The last two do without it if
     * memory runs out. */
    struct module_table *modules;

    /* Only where the plan may need them. */
    struct layout_table *layouts;
    struct subgroup_limits subgroup_limits;

    /* NULL unless live mode is on. `device_plan` is then only the first of its plans. */
    struct live *live;

    struct device_watch watch;
};

/* From a device, or one of its queues or command buffers. */
const struct logical_device *logical_device_of(const void *handle);

/* Has the driver destroy it now. */
void logical_device_destroy_layout(const struct logical_device *device, enum layout_kind kind,
                                   uint64_t layout, const VkAllocationCallbacks *allocator);

/* Whether the plan may change or dump a shader. */
static inline bool logical_device_sees_shaders(const struct logical_device *device)
{
    return device->device_plan && device->device_plan->sees_shaders;
}

#endif
