/* Which capabilities and extensions of SPIR-V a device may be given. Vulkan, "Vulkan Environment
 * for SPIR-V". */
#ifndef AUDIT_DEVICE_SPIRV_SUPPORT_H
#define AUDIT_DEVICE_SPIRV_SUPPORT_H

#include "audit/device/workload.h"
#include "vk/runner/runner.h"

enum { SPIRV_ENABLE_LIMIT = 512 };

/* A plain value: whether each row of spirv_enables.inc holds. */
struct spirv_support {
    bool holds[SPIRV_ENABLE_LIMIT];
};

struct spirv_support spirv_support_of(const struct runner *runner);

/* The first capability or extension of the module that the device lacks, or NULL. An extension's
 * name lies in the module's words. */
const char *spirv_support_lacks(const struct spirv_support *support, struct workload_code code);

#endif
