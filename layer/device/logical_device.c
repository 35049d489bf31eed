#include "layer/device/logical_device.h"

#include "layer/device/adapter.h"
#include "layer/device/hiding.h"
#include "layer/dispatch.h"
#include "layer/hooks.h"
#include "layer/live/live.h"
#include "layer/reserve.h"
#include "layer/watch/features.h"
#include "vk/chain.h"
#include "vk/device_request.h"
#include "vk/name_list.h"
#include "vk/target.h"

_Static_assert(sizeof(struct logical_device) <= RESERVE_RECORD_SIZE, "a spare record is too small");

const struct logical_device *logical_device_of(const void *handle)
{
    return dispatch_find(handle);
}

/* The loader's link to the next layer, which this advances for that layer's sake. */
static const VkLayerDeviceLink *take_link(const VkDeviceCreateInfo *info)
{
    CHAIN_FOR_EACH(structure, info->pNext) {
        VkLayerDeviceCreateInfo *loader = (VkLayerDeviceCreateInfo *)structure;

        if (structure->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO &&
            loader->function == VK_LAYER_LINK_INFO && loader->u.pLayerInfo) {
            const VkLayerDeviceLink *link = loader->u.pLayerInfo;
            loader->u.pLayerInfo = link->pNext;
            return link;
        }
    }
    return NULL;
}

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

static VkResult prepare_request(struct logical_device *device, const struct adapter *adapter,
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

/* Only those of the groups that apply, since each look-up costs the program's start. */
static void load_functions(struct logical_device *device, PFN_vkGetDeviceProcAddr get)
{
    unsigned groups =
        HOOKS_ALWAYS | HOOKS_SHADERS | HOOKS_MODULES | (device->layouts ? HOOKS_LAYOUTS : 0) |
        (device->instance->settings.live ? HOOKS_LIVE | HOOKS_QUEUES | HOOKS_LAYOUTS : 0) |
        (device->watch.stages ? HOOKS_WAITS | HOOKS_QUEUES : 0);

#define FUNCTION(name, group)                                                                      \
    device->next.name = groups & (group) ? (PFN_vk##name)get(device->handle, "vk" #name) : NULL;
#include "layer/device/functions.inc"
#undef FUNCTION
    device->next.GetDeviceProcAddr = get;
}

static VkResult create_below(struct logical_device *device, const VkLayerDeviceLink *link,
                             VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");
    VkResult result = create(physical, info, allocator, handle);

    if (result != VK_SUCCESS)
        return result;
    device->handle = *handle;
    load_functions(device, link->pfnNextGetDeviceProcAddr);
    if (!dispatch_add(*handle, device)) {
        device->next.DestroyDevice(*handle, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return VK_SUCCESS;
}

static void start_run(struct logical_device *device, const struct device *able,
                      const VkDeviceCreateInfo *info)
{
    const struct settings *settings = &device->instance->settings;

    logger_start_record(device->device_plan->logger);
    if (!settings->live)
        return;
    struct feature_set enabled = device_request_features(&(struct device_request){.info = *info});

    device->live = live_start(device, able, &enabled);
    if (!device->live)
        log_write(&settings->log, LOG_ERROR, "no memory for live mode; the plan stays as it is");
}

static void free_device(struct logical_device *device)
{
    module_table_destroy(device->modules);
    layout_table_destroy(device->layouts);
    device_plan_free(&device->reduced);
    reserve_free(device);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *handle)
{
    struct instance *instance = instance_of(physical);
    const VkLayerDeviceLink *link = take_link(info);
    struct device_request request = {.info = *info};
    struct device able;

    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct logical_device *device = reserve_allocate(sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->instance = instance;
    device->messengers = &instance->messengers;

    const struct adapter *adapter = adapter_of(instance, physical);
    VkResult result = prepare_request(device, adapter, &request, &able);
    if (result == VK_SUCCESS)
        result = create_below(device, link, physical, &request.info, allocator, handle);
    if (result == VK_SUCCESS && device->device_plan && device->watch.stages)
        device_watch_open(device, &adapter->physical, &request.info);
    device_request_free(&request);

    if (result != VK_SUCCESS)
        free_device(device);
    else if (device->device_plan)
        start_run(device, &able, info);
    messengers_deliver(&instance->messengers, VK_NULL_HANDLE);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                              const VkAllocationCallbacks *allocator)
{
    struct logical_device *device = dispatch_find(handle);

    if (!device)
        return;
    live_stop(device->live);
    device_watch_close(device);
    messengers_deliver(device->messengers, device->handle);
    dispatch_remove(handle);
    device->next.DestroyDevice(handle, allocator);
    free_device(device);
}
