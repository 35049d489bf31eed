/* A plan, with the mender that carries it out. */
#ifndef LAYER_DEVICE_DEVICE_PLAN_H
#define LAYER_DEVICE_DEVICE_PLAN_H

#include "config/plan/plan.h"
#include "layer/device/instance.h"
#include "mend/mend.h"

struct treatment {
    struct plan *plan;
    struct mender *mender;
    bool sees_shaders; /* it may change or dump some */
    struct digest fingerprint;
};

/* False if memory runs out. Either way treatment_free() may follow, as it may all zeros. */
bool treatment_prepare(struct treatment *treatment, const struct instance *instance,
                       const struct device *device);
void treatment_free(struct treatment *treatment);

/* Makes the key of one of the driver's caches depend on the treatment too, so that an entry from
 * another treatment, or from none, is not found. `treatment` may be NULL. */
void treatment_mark_key(const struct treatment *treatment, uint8_t key[VK_UUID_SIZE]);

#endif
