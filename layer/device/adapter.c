#include "layer/device/adapter.h"

#include <stdlib.h>

/* The features on which a plan can depend. */
static struct feature_set features_of_interest(const struct database *database)
{
    struct feature_set features = database->consulted_features;

    for (unsigned i = 0; i < pass_count; i++) {
        const char *const *names = pass_registry[i]->features;

        for (size_t j = 0; j < PASS_FEATURE_LIMIT; j++) {
            int feature = names[j] ? vulkan_feature_find(names[j]) : -1;

            if (feature >= 0)
                feature_set_add(&features, feature);
        }
    }
    return features;
}

static bool prepare(struct adapter *adapter, const struct instance *instance,
                    VkPhysicalDevice handle)
{
    struct feature_set wanted = features_of_interest(&instance->database);

    if (!physical_device_open(&adapter->physical, &instance->next, handle, &adapter->arena))
        return false;
    physical_device_describe(&adapter->physical, &wanted, &adapter->description);
    return device_plan_make(&adapter->device_plan, instance, &adapter->description);
}

static struct adapter *add_adapter(struct instance *instance, VkPhysicalDevice handle)
{
    struct adapter *adapter = calloc(1, sizeof *adapter);

    if (!adapter || !prepare(adapter, instance, handle)) {
        log_write(&instance->settings.log, LOG_ERROR,
                  "no memory to plan for a device; the driver gets its shaders as they are");
        adapters_free(adapter);

        /* A later success would hide features that the application has seen by then. */
        instance->stopped_planning = true;
        return NULL;
    }
    adapter->next = instance->adapters;
    instance->adapters = adapter;
    return adapter;
}

const struct adapter *adapter_of(struct instance *instance, VkPhysicalDevice handle)
{
    /* While it answers the questions of planning, a layer below may ask the top of the chain. */
    if (!instance->has_rules || instance->lock_holder == os_thread_id())
        return NULL;

    os_lock_acquire(&instance->lock);
    instance->lock_holder = os_thread_id();
    struct adapter *adapter = instance->adapters;
    while (adapter && adapter->physical.handle != handle)
        adapter = adapter->next;
    if (!adapter && !instance->stopped_planning)
        adapter = add_adapter(instance, handle);
    instance->lock_holder = 0;
    os_lock_release(&instance->lock);
    return adapter;
}

void adapters_free(struct adapter *first)
{
    for (struct adapter *adapter = first, *next; adapter; adapter = next) {
        next = adapter->next;
        device_plan_free(&adapter->device_plan);
        arena_free(&adapter->arena);
        free(adapter);
    }
}
