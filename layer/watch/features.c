#include "layer/watch/features.h"

#include "vk/chain.h"
#include "vk/name_list.h"

#define ADDRESSES "bufferDeviceAddress"
#define DEVICE_SCOPE "vulkanMemoryModelDeviceScope"

/* The stages that may store only with a feature. */
static const struct {
    const char *feature, *shaders;
    uint32_t stages;
} stores[] = {
    {"fragmentStoresAndAtomics", "fragment", IR_STAGE_FRAGMENT},
    {"vertexPipelineStoresAndAtomics", "vertex, tessellation and geometry",
     IR_STAGES_BEFORE_RASTERIZATION & ~IR_STAGE_MESH},
};

void watch_prepare_instance(VkInstanceCreateInfo *info, uint32_t api_version, struct arena *arena)
{
    if (api_version < VK_API_VERSION_1_1)
        name_list_add(arena, &info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                      VK_KHR_DEVICE_GROUP_CREATION_EXTENSION_NAME);
}

static bool enable_feature(struct device_request *request, const struct physical_device *physical,
                           const char *name)
{
    return physical_device_has_feature(physical, name) &&
           device_request_enable(request, physical, name);
}

static bool enable_extension(struct device_request *request, const struct physical_device *physical,
                             const char *name)
{
    return physical_device_has_extension(physical, name) &&
           name_list_add(&request->arena, &request->info.ppEnabledExtensionNames,
                         &request->info.enabledExtensionCount, name);
}

/* Left to itself, device_request_enable() would take the EXT's structure, whose feature has the
 * same name. */
static bool provide_structure(struct device_request *request)
{
    VkPhysicalDeviceBufferDeviceAddressFeatures features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
        (void *)request->info.pNext};

    if (chain_find(features.pNext, features.sType) ||
        chain_find(features.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES))
        return true;

    void *copy = arena_allocate(&request->arena, sizeof features);
    if (copy)
        request->info.pNext = memcpy(copy, &features, sizeof features);
    return copy;
}

static bool enable_addresses(struct device_request *request, const struct physical_device *physical)
{
    uint32_t version = physical->api_version;

    return physical_device_has_feature(physical, ADDRESSES) &&
           (version >= VK_API_VERSION_1_1 ||
            enable_extension(request, physical, VK_KHR_DEVICE_GROUP_EXTENSION_NAME)) &&
           (version >= VK_API_VERSION_1_2 ||
            enable_extension(request, physical, VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME)) &&
           provide_structure(request) && device_request_enable(request, physical, ADDRESSES);
}

/* Returns what stands in the way, or NULL. */
static const char *enable_required(struct device_request *request,
                                   const struct physical_device *physical)
{
    const VkDeviceCreateInfo *info = &request->info;
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);

    /* It excludes the KHR's (VUID-VkDeviceCreateInfo-ppEnabledExtensionNames-03328), and has no
     * address without Int64. */
    if (name_list_has(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                      VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME))
        return "it uses " VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME;
    if (group && group->physicalDeviceCount > 1)
        return "it uses a device group";
    /* VUID-RuntimeSpirv-vulkanMemoryModel-06265 */
    if (device_request_conditions(request) & PASS_NO_DEVICE_SCOPE &&
        !enable_feature(request, physical, DEVICE_SCOPE))
        return DEVICE_SCOPE " cannot be enabled";
    return enable_addresses(request, physical) ? NULL : ADDRESSES " cannot be enabled";
}

uint32_t watch_enable_features(struct device_request *request,
                               const struct physical_device *physical, const struct log *log)
{
    const char *obstacle = enable_required(request, physical);
    uint32_t stages = IR_STAGE_OTHER - 1;

    if (obstacle) {
        log_write(log, LOG_WARN, "the program is not watched for NaNs: %s", obstacle);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        if (enable_feature(request, physical, stores[i].feature))
            continue;
        log_write(log, LOG_WARN, "%s cannot be enabled, so %s shaders are not watched for NaNs",
                  stores[i].feature, stores[i].shaders);
        stages &= ~stores[i].stages;
    }
    return stages;
}
