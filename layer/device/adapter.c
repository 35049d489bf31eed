#include "layer/device/adapter.h"

#include "layer/thread_list.h"

#include <stdlib.h>

struct feature_set features_of_passes(void)
{
    struct feature_set features = {0};

    for (unsigned i = 0; i < pass_count; i++) {
        const char *const *names = pass_registry[i]->features;

        for (size_t j = 0; j < PASS_FEATURE_LIMIT; j++) {
            int feature = names[j] ? vulkan_feature_find(names[j]) : -1;

            if (feature >= 0)
                feature_set_add(&features, feature);
        }
    }
    feature_set_add(&features, vulkan_feature_find("subgroupSizeControl"));
    feature_set_add(&features, vulkan_feature_find("computeFullSubgroups"));
    return features;
}

/* Calls down the chain, so no lock may be held. NULL if memory runs out. */
static struct adapter *describe(const struct instance *instance, VkPhysicalDevice handle)
{
    struct feature_set wanted = features_of_passes();
    struct adapter *adapter = calloc(1, sizeof *adapter);

    if (!adapter ||
        !physical_device_open(&adapter->physical, &instance->next, handle, &adapter->arena)) {
        adapters_free(adapter);
        return NULL;
    }
    feature_set_add_all(&wanted, &instance->database.consulted_features);
    physical_device_describe(&adapter->physical, &wanted, &adapter->description);
    return adapter;
}

/* --- Under the instance's lock --- */

static struct adapter *find_adapter(const struct instance *instance, VkPhysicalDevice handle)
{
    struct adapter *adapter = instance->adapters;

    while (adapter && adapter->physical.handle != handle)
        adapter = adapter->next;
    return adapter;
}

/* Keeps or frees `adapter`, which may be NULL. Of threads that race, the first to return wins. */
static const struct adapter *add_adapter(struct instance *instance, VkPhysicalDevice handle,
                                         struct adapter *adapter)
{
    const struct adapter *winner = find_adapter(instance, handle);

    if (winner || instance->stopped_planning) {
        adapters_free(adapter);
        return winner;
    }
    if (!adapter || !device_plan_make(&adapter->device_plan, instance, &adapter->description)) {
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
    struct thread_node self = {os_thread_id()};

    if (!instance->has_rules)
        return NULL;
    os_lock_acquire(&instance->lock);
    const struct adapter *adapter = find_adapter(instance, handle);
    struct thread_node **link = thread_list_find(&instance->querying_threads, self.id);
    bool is_first = !adapter && !*link && !instance->stopped_planning;

    /* A layer below may answer one of our queries with a call to the top of the chain. That call
     * sees the device as it is, or it would start the queries again. */
    if (is_first) {
        *link = &self;
        os_lock_release(&instance->lock);
        struct adapter *described = describe(instance, handle);
        os_lock_acquire(&instance->lock);
        *thread_list_find(&instance->querying_threads, self.id) = self.next;
        adapter = add_adapter(instance, handle, described);
    }
    os_lock_release(&instance->lock);
    if (is_first)
        messengers_deliver(&instance->messengers, VK_NULL_HANDLE);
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
