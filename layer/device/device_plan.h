/* A device's plan, with what it takes to carry it out. */
#ifndef LAYER_DEVICE_DEVICE_PLAN_H
#define LAYER_DEVICE_DEVICE_PLAN_H

#include "layer/device/instance.h"
#include "logging/logger.h"

struct device_plan {
    struct plan *plan;
    struct companion companion;
    struct logger *logger;
    bool sees_shaders;   /* it may change or dump some */
    unsigned generation; /* how often live mode had reloaded when it was adopted */

    /* Differs between two that may give the driver different code, or dump it elsewhere. */
    struct digest fingerprint;
};

/* False if memory runs out. Either way device_plan_free() may follow, as it may all zeros. */
bool device_plan_make(struct device_plan *device_plan, const struct instance *instance,
                      const struct device *device);
bool device_plan_make_next(struct device_plan *device_plan, const struct device_plan *earlier,
                           const struct database *database, const struct device *device);
void device_plan_free(struct device_plan *device_plan);

/* Makes the key of one of the driver's caches depend on the plan too, so that an entry made under
 * another plan, or under none, is not found. `device_plan` may be NULL. */
void device_plan_mark_key(const struct device_plan *device_plan, uint8_t key[VK_UUID_SIZE]);

#endif
