/* A physical device and its driver, as rules see them. */
#ifndef CONFIG_IDENTITY_DEVICE_H
#define CONFIG_IDENTITY_DEVICE_H

#include "base/job.h"
#include "config/identity/driver.h"
#include "config/identity/vulkan_features.h"
#include "passes/walk.h"

/* The members of VkPhysicalDeviceLimits that tell one generation of hardware from another. */
enum device_limit {
    DEVICE_MAX_IMAGE_DIMENSION_1D,
    DEVICE_MAX_COMPUTE_SHARED_MEMORY_SIZE,
    DEVICE_MAX_COMPUTE_WORK_GROUP_INVOCATIONS,
    DEVICE_LIMIT_COUNT,
};

extern const char *const device_limit_names[DEVICE_LIMIT_COUNT];

enum { DEVICE_TEXT_SIZE = 256 };

/* A plain value, which owns nothing. */
struct device {
    /* As Vulkan reports them. Without driver properties, driver_id is 0 and driver_info empty. */
    uint32_t vendor_id, device_id, driver_id, packed_version;
    char name[DEVICE_TEXT_SIZE], driver_info[DEVICE_TEXT_SIZE];
    uint32_t limits[DEVICE_LIMIT_COUNT];
    struct feature_set features;
    struct pass_device for_passes;

    /* What device_identify() adds. */
    enum platform platform;
    struct version version; /* in the driver's own numbering */
    bool driver_is_guessed;
};

/* Completes what Vulkan has reported: guesses a missing driver id, and decodes the version. */
void device_identify(struct device *device);

/* A device with no identity and every feature, for device_spoof() where there is no real one. */
void device_init_offline(struct device *device);

/* Gives the device the identity that `text` describes, as SHADERMEND_AS_DRIVER spells it. On false
 * the device is unchanged. */
bool device_spoof(struct device *device, const char *text, struct failure *why);

#endif
