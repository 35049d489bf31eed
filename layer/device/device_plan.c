#include "layer/device/device_plan.h"

#include <stdlib.h>

/* `plan` may be NULL. */
static bool take_plan(struct device_plan *device_plan, struct plan *plan)
{
    *device_plan = (struct device_plan){plan, .logger = malloc(sizeof *device_plan->logger)};
    if (device_plan->logger)
        *device_plan->logger = (struct logger){plan};
    if (!plan || !device_plan->logger)
        return false;

    companion_open(&device_plan->companion, plan);
    logger_check_companion(device_plan->logger, &device_plan->companion);
    device_plan->sees_shaders =
        plan->sees_shaders || plan->settings->live || plan->settings->watches_nan;
    device_plan->fingerprint = plan->fingerprint;
    companion_add_to_fingerprint(&device_plan->companion, plan, &device_plan->fingerprint);

    /* Live mode needs each shader's code, and watched code holds an address of its device, so
     * nothing that another run has cached may serve. */
    if (plan->settings->live || plan->settings->watches_nan)
        digest_add(&device_plan->fingerprint,
                   (uint64_t[]){os_milliseconds(), (uintptr_t)device_plan}, 2 * sizeof(uint64_t));
    return true;
}

bool device_plan_make(struct device_plan *device_plan, const struct instance *instance,
                      const struct device *device)
{
    return take_plan(device_plan, plan_make(&instance->database, &instance->settings, device,
                                            &instance->program));
}

bool device_plan_make_next(struct device_plan *device_plan, const struct device_plan *earlier,
                           const struct database *database, const struct device *device)
{
    return take_plan(device_plan, plan_make_next(database, earlier->plan, device));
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
