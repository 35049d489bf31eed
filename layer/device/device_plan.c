#include "layer/device/device_plan.h"

bool device_plan_make(struct device_plan *device_plan, const struct instance *instance,
                      const struct device *device)
{
    *device_plan = (struct device_plan){
        .plan = plan_make(&instance->database, &instance->settings, device, &instance->program),
    };
    if (!device_plan->plan)
        return false;

    struct mender_setup setup = {.plan = device_plan->plan, .settings = &instance->settings};
    device_plan->mender = mender_create(&setup);
    if (!device_plan->mender)
        return false;
    device_plan->sees_shaders = !mender_is_idle(device_plan->mender);
    device_plan->fingerprint = mender_fingerprint(device_plan->mender);
    return true;
}

void device_plan_free(struct device_plan *device_plan)
{
    if (device_plan->mender)
        mender_destroy(device_plan->mender);
    if (device_plan->plan)
        plan_free(device_plan->plan);
}

void device_plan_mark_key(const struct device_plan *device_plan, uint8_t key[VK_UUID_SIZE])
{
    if (!device_plan || !device_plan->sees_shaders)
        return;
    for (size_t i = 0; i < VK_UUID_SIZE; i++)
        key[i] ^= device_plan->fingerprint.bytes[i];
}
