#include "layer/device/device_plan.h"

#include <stdlib.h>

bool device_plan_make(struct device_plan *device_plan, const struct instance *instance,
                      const struct device *device)
{
    struct plan *plan =
        plan_make(&instance->database, &instance->settings, device, &instance->program);

    *device_plan = (struct device_plan){plan, .logger = malloc(sizeof *device_plan->logger)};
    if (device_plan->logger)
        *device_plan->logger = (struct logger){plan};
    if (!plan || !device_plan->logger)
        return false;

    companion_open(&device_plan->companion, plan);
    logger_check_companion(device_plan->logger, &device_plan->companion);
    device_plan->sees_shaders = plan->sees_shaders;
    device_plan->fingerprint = plan->fingerprint;
    companion_add_to_fingerprint(&device_plan->companion, plan, &device_plan->fingerprint);
    return true;
}

void device_plan_free(struct device_plan *device_plan)
{
    if (device_plan->logger)
        logger_close(device_plan->logger);
    free(device_plan->logger);
    companion_close(&device_plan->companion);
    plan_free(device_plan->plan);
}

void device_plan_mark_key(const struct device_plan *device_plan, uint8_t key[VK_UUID_SIZE])
{
    if (!device_plan || !device_plan->sees_shaders)
        return;
    for (size_t i = 0; i < VK_UUID_SIZE; i++)
        key[i] ^= device_plan->fingerprint.bytes[i];
}
