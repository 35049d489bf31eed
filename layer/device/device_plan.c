#include "layer/device/device_plan.h"

bool treatment_prepare(struct treatment *treatment, const struct instance *instance,
                       const struct device *device)
{
    *treatment = (struct treatment){
        .plan = plan_make(&instance->database, &instance->settings, device, &instance->program),
    };
    if (!treatment->plan)
        return false;

    struct mender_setup setup = {.plan = treatment->plan, .settings = &instance->settings};
    treatment->mender = mender_create(&setup);
    if (!treatment->mender)
        return false;
    treatment->sees_shaders = !mender_is_idle(treatment->mender);
    treatment->fingerprint = mender_fingerprint(treatment->mender);
    return true;
}

void treatment_free(struct treatment *treatment)
{
    if (treatment->mender)
        mender_destroy(treatment->mender);
    if (treatment->plan)
        plan_free(treatment->plan);
}

void treatment_mark_key(const struct treatment *treatment, uint8_t key[VK_UUID_SIZE])
{
    if (!treatment || !treatment->sees_shaders)
        return;
    for (size_t i = 0; i < VK_UUID_SIZE; i++)
        key[i] ^= treatment->fingerprint.bytes[i];
}
