#ifndef LAYER_DEVICE_INSTANCE_H
#define LAYER_DEVICE_INSTANCE_H

#include "base/os.h"
#include "config/identity/program.h"
#include "config/rules/database.h"
#include "layer/device/messengers.h"
#include "vk/physical_device.h"

/* Read-only once vkCreateInstance has returned, but for what the lock guards. */
struct instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr get_next;
    PFN_vkDestroyInstance destroy_next;
    struct queries next;

    bool has_rules; /* false if the layer is off or memory ran out, so that nothing is mended */
    struct settings settings;
    struct database database;
    struct program program;
    struct messengers messengers; /* has a lock of its own */

    struct os_lock lock; /* guards what follows, and is never held across a call down the chain */
    struct adapter *adapters;
    struct thread_node *querying_threads; /* those that are describing a physical device */
    bool stopped_planning;
};

/* From an instance or one of its physical devices. */
struct instance *instance_of(const void *handle);

#endif
