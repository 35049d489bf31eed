/* What the plan changes in the program's request for a device. */
#ifndef LAYER_DEVICE_PREPARATION_H
#define LAYER_DEVICE_PREPARATION_H

#include "layer/device/adapter.h"
#include "layer/device/logical_device.h"
#include "vk/device_request.h"

/* Refuses what is hidden, withholds what is emulated, and enables what the passes need. It gives
 * `device` its plan and tables, and leaves in `able` the device as the passes may count on it.
 * `adapter` may be NULL. Unless this succeeds, vkCreateDevice fails with its result. */
VkResult logical_device_prepare(struct logical_device *device, const struct adapter *adapter,
                                struct device_request *request, struct device *able);

#endif
