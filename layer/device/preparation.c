#include "layer/device/preparation.h"

#include "layer/device/hiding.h"
#include "layer/watch/features.h"
#include "vk/name_list.h"
#include "vk/target.h"

static VkResult refuse_hidden(const struct adapter *adapter, const struct device_request *request,
                              const struct log *log)
{
    struct feature_set asked = device_request_features(request);

    for (uint32_t i = 0; i < request->info.enabledExtensionCount; i++) {
        const char *name = request->info.ppEnabledExtensionNames[i];

        if (hiding_covers_extension(adapter, name)) {
            log_write(log, LOG_ERROR, "vkCreateDevice fails: a rule hides the extension %s", name);
            return VK_ERROR_EXTENSION_NOT_PRESENT;
        }
    }
    for (unsigned i = 0; i < vulkan_feature_count; i++) {
        if (feature_set_has(&asked, i) && feature_set_has(&adapter->device_plan.plan->hidden, i)) {
            log_write(log, LOG_ERROR, "vkCreateDevice fails: a rule hides the feature %s",
                      vulkan_feature_names[i]);
            return VK_ERROR_FEATURE_NOT_PRESENT;
        }
    }
    return VK_SUCCESS;
}

/* Returns whether the application has asked for any. Where one cannot be withheld, the driver has
 * the last word: it may well have the feature. */
static bool withhold_emulated(const struct plan *plan, struct device_request *request,
                              const struct log *log)
{
    struct feature_set asked = device_request_features(request);
    bool any = false;

    for (unsigned i = 0; i < vulkan_feature_count; i++) {
        const char *name = vulkan_feature_names[i];

        if (!feature_set_has(&plan->emulated, i) || !feature_set_has(&asked, i))
            continue;
        any = true;
        if (!device_request_disable(request, name))
            log_write(log, LOG_ERROR,
                      "the driver is asked for %s, which is only emulated: the request is in "
                      "read-only memory behind an unknown structure, or memory has run out",
                      name);
    }
    return any;
}

/* In live mode any pass may be asked for later. */
static bool may_run(const struct plan *plan, unsigned pass)
{
    return plan->settings->live || pass_set_has(&plan->passes, pass);
}

/* False if memory runs out. Without Vulkan's second way to ask for properties, which such an
 * extension depends on, a pass has learnt nothing of it and does not use it. */
static bool enable_extensions(const struct adapter *adapter, struct device_request *request)
{
    VkDeviceCreateInfo *info = &request->info;

    for (unsigned i = 0; adapter->physical.get_properties2 && i < pass_count; i++) {
        const char *name = pass_registry[i]->extension;

        if (may_run(adapter->device_plan.plan, i) &&
            physical_device_has_extension(&adapter->physical, name) &&
            !name_list_add(&request->arena, &info->ppEnabledExtensionNames,
                           &info->enabledExtensionCount, name))
            return false;
    }
    return true;
}

/* Those of enum pass_condition that the request brings about and a pass of the plan reads. */
static uint32_t conditions_of(const struct device_request *request, const struct plan *plan)
{
    uint32_t read = 0;

    for (unsigned i = 0; i < pass_count; i++)
        read |= may_run(plan, i) ? pass_registry[i]->conditions : 0;
    return device_request_conditions(request) & read;
}

/* Enables what the passes need, and leaves in `able` the device as they may count on it. Where that
 * fails, or a pass has to know what else is enabled, the logical device gets a plan of its own.
 * So does one that is watched, for the sake of its own fingerprint. */
static const struct device_plan *settle_plan(struct logical_device *device,
                                             const struct adapter *adapter,
                                             struct device_request *request, struct device *able)
{
    const struct plan *plan = adapter->device_plan.plan;
    struct feature_set wanted = plan->settings->live ? features_of_passes() : plan->needed;
    bool complete = true;

    if (plan->settings->watches_nan)
        device->watch.stages =
            watch_enable_features(request, &adapter->physical, &plan->settings->log);
    *able = adapter->description;
    for (unsigned i = 0; i < vulkan_feature_count; i++) {
        const char *name = vulkan_feature_names[i];
        bool is_needed = feature_set_has(&plan->needed, i);

        if (!feature_set_has(&wanted, i) || (!is_needed && !feature_set_has(&able->features, i)) ||
            device_request_enable(request, &adapter->physical, name))
            continue;
        log_write(&plan->settings->log, is_needed ? LOG_WARN : LOG_DEBUG,
                  "cannot enable %s on this device, so the passes that need it are left out", name);
        feature_set_remove(&able->features, i);
        complete &= !is_needed;
    }
    able->for_passes.conditions = conditions_of(request, plan);
    if (complete && !able->for_passes.conditions && !device->watch.stages)
        return &adapter->device_plan;
    bool is_made =
        device_plan_make_next(&device->reduced, &adapter->device_plan, plan->database, able);
    return is_made ? &device->reduced : NULL;
}

static bool may_meet_wgsl(const struct logical_device *device, const struct plan *plan)
{
    VECTOR_FOR_EACH(const struct replacement *const, replacement, &plan->replacements) {
        if ((*replacement)->format == REPLACEMENT_WGSL)
            return true;
    }
    return device->takes_wgsl || plan->settings->live;
}

/* Before the passes add their features, so that what compiles does not depend on the plan. */
static bool prepare_for_stages(struct logical_device *device, const struct adapter *adapter,
                               struct device_request *request)
{
    const struct plan *plan = adapter->device_plan.plan;
    bool meets_wgsl = may_meet_wgsl(device, plan), is_live = plan->settings->live;

    if (plan->reads_layouts || is_live)
        device->layouts = layout_table_create();
    if ((plan->subgroup_rules.count || is_live) &&
        feature_set_has_named(&adapter->description.features, "subgroupSizeControl"))
        device->subgroup_limits = subgroup_limits_of(&adapter->physical);
    if (!meets_wgsl && !plan->looks_at_stages && !plan->dump_folder)
        return true;
    device->modules = module_table_create();
    return !meets_wgsl ||
           (device->modules && target_prepare(&device->target, &adapter->physical, request));
}

VkResult logical_device_prepare(struct logical_device *device, const struct adapter *adapter,
                                struct device_request *request, struct device *able)
{
    const struct log *log = &device->instance->settings.log;
    VkDeviceCreateInfo *info = &request->info;

    device->takes_wgsl = name_list_has(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                       VK_SHADERMEND_WGSL_EXTENSION_NAME);
    if (!adapter)
        return device->takes_wgsl ? VK_ERROR_EXTENSION_NOT_PRESENT : VK_SUCCESS;

    VkResult result = refuse_hidden(adapter, request, log);
    if (result != VK_SUCCESS)
        return result;
    if (device->takes_wgsl &&
        !name_list_remove(&request->arena, &info->ppEnabledExtensionNames,
                          &info->enabledExtensionCount, VK_SHADERMEND_WGSL_EXTENSION_NAME))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    bool counts_on_us =
        withhold_emulated(adapter->device_plan.plan, request, log) || device->takes_wgsl;
    if (prepare_for_stages(device, adapter, request) && enable_extensions(adapter, request))
        device->device_plan = settle_plan(device, adapter, request, able);
    if (device->device_plan)
        return VK_SUCCESS;
    log_write(log, LOG_ERROR, "no memory to prepare a device; %s",
              counts_on_us ? "vkCreateDevice fails" : "the driver gets its shaders as they are");
    return counts_on_us ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS;
}
