/* What WGSL may be compiled to on one device. */
#ifndef VK_TARGET_H
#define VK_TARGET_H

#include "ir/builder/target.h"
#include "vk/device_request.h"

/* Describes what the request enables. On Vulkan 1.0 it adds the extension that WGSL's storage
 * buffers need; false if memory runs out for that. */
bool target_prepare(struct ir_target *target, const struct physical_device *physical,
                    struct device_request *request);

#endif
