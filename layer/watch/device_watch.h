/* A device's NaN watch, with the buffer that its shaders report through. */
#ifndef LAYER_WATCH_DEVICE_WATCH_H
#define LAYER_WATCH_DEVICE_WATCH_H

#include "vk/physical_device.h"

struct logical_device;

/* All zeros on a device that is not watched. */
struct device_watch {
    uint32_t stages;     /* from watch_enable_features() */
    struct watch *watch; /* NULL unless all is ready */
    VkBuffer buffer;
    VkDeviceMemory memory;
};

/* Once the device exists, and if there are stages. `info` is what it was created with. A failure is
 * a warning, and leaves the device unwatched. */
void device_watch_open(struct logical_device *device, const struct physical_device *physical,
                       const VkDeviceCreateInfo *info);

/* Logs what has been reported since the last call, on any thread. With nothing new, it costs the
 * reading of one word. */
void device_watch_read(const struct logical_device *device);

/* Before the device is destroyed. It reads once more. */
void device_watch_close(struct logical_device *device);

#endif
