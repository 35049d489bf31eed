#include "config/identity/device.h"

#include "base/names.h"
#include "base/os.h"
#include "base/parse.h"
#include "config/identity/description.h"

static const enum platform this_platform = OS_ANDROID   ? PLATFORM_ANDROID
                                           : OS_WINDOWS ? PLATFORM_WINDOWS
                                                        : PLATFORM_LINUX;

const char *const device_limit_names[DEVICE_LIMIT_COUNT] = {
    "maxImageDimension1D",
    "maxComputeSharedMemorySize",
    "maxComputeWorkGroupInvocations",
};

static void guess_missing_driver(struct device *device)
{
    if (device->driver_id)
        return;
    device->driver_id = driver_guess_id(device->vendor_id, device->platform, device->name);
    device->driver_is_guessed = device->driver_id != 0;
}

void device_identify(struct device *device)
{
    device->platform = this_platform;
    guess_missing_driver(device);
    device->version =
        driver_decode_version(device->driver_id, device->packed_version, device->driver_info);
}

void device_init_offline(struct device *device)
{
    *device = (struct device){.for_passes = pass_offline_device, .platform = this_platform};
    memset(&device->features, 0xFF, sizeof device->features);
}

enum key { DRIVER, VENDOR, VERSION, OS, DEVICE_ID, DEVICE_NAME, INFO, MISSING, FIRST_LIMIT };

struct spoofing {
    struct device device;
    const char *text;
};

static void spoof_identity(struct job *job, struct device *device, const char *const *values)
{
    device->device_id = description_number(job, values[DEVICE_ID], 0);
    description_copy(device->name, sizeof device->name, values[DEVICE_NAME]);
    description_copy(device->driver_info, sizeof device->driver_info, values[INFO]);
    if (values[DRIVER]) {
        device->driver_id = driver_require_id(job, values[DRIVER]);
        driver_guess_device(device->driver_id, &device->vendor_id, &device->platform);
    }
    if (values[VENDOR])
        device->vendor_id = driver_require_vendor(job, values[VENDOR]);
    if (values[OS])
        device->platform = names_require(job, NAMES(platform_names), "os", values[OS]);
    guess_missing_driver(device);
    device->version = values[VERSION]
                          ? driver_require_version(job, device->driver_id, values[VERSION])
                          : driver_decode_version(device->driver_id, 0, device->driver_info);
}

static void spoof(struct job *job, void *data)
{
    struct spoofing *spoofing = data;
    struct device *device = &spoofing->device;
    const char *keys[FIRST_LIMIT + DEVICE_LIMIT_COUNT] = {
        "driver",    "vendor",      "version",     "os",
        "device_id", "device_name", "driver_info", "missing_features",
    };
    const char *values[COUNT_OF(keys)];

    memcpy(keys + FIRST_LIMIT, device_limit_names, sizeof device_limit_names);
    description_read(job, spoofing->text, NAMES(keys), values);
    spoof_identity(job, device, values);
    for (const char *name; (name = parse_next_item(job, &values[MISSING], '+'));)
        feature_set_remove(&device->features, vulkan_feature_require(job, name));
    for (unsigned i = 0; i < DEVICE_LIMIT_COUNT; i++)
        device->limits[i] = description_number(job, values[FIRST_LIMIT + i], device->limits[i]);
}

bool device_spoof(struct device *device, const char *text, struct failure *why)
{
    /* The identity is replaced whole. Features and limits stay, since the shaders still run on the
     * real device. */
    struct spoofing spoofing = {
        {.features = device->features, .for_passes = device->for_passes, .platform = this_platform},
        text,
    };

    memcpy(spoofing.device.limits, device->limits, sizeof device->limits);
    if (!job_run_once(spoof, &spoofing, why))
        return false;
    *device = spoofing.device;
    return true;
}
