#include "vk/physical_device.h"

#include "vk/name_list.h"

#include <stdio.h>

/* No structure has more features than Vulkan 1.0. */
enum { FEATURES_IN_A_STRUCTURE = sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32) };

static uint32_t without_patch(uint32_t version)
{
    return VK_MAKE_API_VERSION(0, VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version), 0);
}

#define LOAD(name) .name = (PFN_vk##name)get(instance, "vk" #name)

void queries_load(struct queries *queries, PFN_vkGetInstanceProcAddr get, VkInstance instance,
                  const VkInstanceCreateInfo *info)
{
    uint32_t version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;

    *queries = (struct queries){
        .api_version = MAX(without_patch(version), VK_API_VERSION_1_0),
        LOAD(EnumerateDeviceExtensionProperties),
        LOAD(GetPhysicalDeviceFeatures),
        LOAD(GetPhysicalDeviceFeatures2),
        LOAD(GetPhysicalDeviceFeatures2KHR),
        LOAD(GetPhysicalDeviceMemoryProperties),
        LOAD(GetPhysicalDeviceProperties),
        LOAD(GetPhysicalDeviceProperties2),
        LOAD(GetPhysicalDeviceProperties2KHR),
        .has_properties2 = name_list_has(info->ppEnabledExtensionNames, info->enabledExtensionCount,
                                         VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME),
    };
}

static bool list_extensions(struct physical_device *physical, struct arena *arena)
{
    PFN_vkEnumerateDeviceExtensionProperties list =
        physical->queries->EnumerateDeviceExtensionProperties;
    uint32_t *count = &physical->extension_count;
    VkResult result = VK_INCOMPLETE;

    while (result == VK_INCOMPLETE) {
        if (list(physical->handle, NULL, count, NULL) != VK_SUCCESS)
            return false;
        physical->extensions = arena_allocate(arena, *count * sizeof *physical->extensions);
        if (!physical->extensions)
            return false;
        result = list(physical->handle, NULL, count, physical->extensions);
    }
    return result == VK_SUCCESS;
}

/* Vulkan, "Extending Physical Device Core Functionality". */
bool physical_device_open(struct physical_device *physical, const struct queries *queries,
                          VkPhysicalDevice handle, struct arena *arena)
{
    VkPhysicalDeviceProperties properties;

    queries->GetPhysicalDeviceProperties(handle, &properties);
    *physical = (struct physical_device){
        .handle = handle,
        .queries = queries,
        .api_version = MIN(queries->api_version, without_patch(properties.apiVersion)),
        .own_version = properties.apiVersion,
    };
    if (physical->api_version >= VK_API_VERSION_1_1) {
        physical->get_features2 = queries->GetPhysicalDeviceFeatures2;
        physical->get_properties2 = queries->GetPhysicalDeviceProperties2;
    } else if (queries->has_properties2) {
        physical->get_features2 = queries->GetPhysicalDeviceFeatures2KHR;
        physical->get_properties2 = queries->GetPhysicalDeviceProperties2KHR;
    }
    return list_extensions(physical, arena);
}

bool physical_device_has_extension(const struct physical_device *physical, const char *name)
{
    for (uint32_t i = 0; name && i < physical->extension_count; i++) {
        if (strcmp(physical->extensions[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

bool physical_device_has_structure(const struct physical_device *physical,
                                   const struct structure *structure)
{
    bool has = physical->api_version >= structure->core_from;

    for (size_t i = 0; i < COUNT_OF(structure->extensions); i++)
        has = has || physical_device_has_extension(physical, structure->extensions[i]);
    return has;
}

/* Fills a structure that Vulkan 1.2 or `extension` brings; it stays as it is without either. */
static void read_properties(const struct physical_device *physical, const char *extension,
                            void *structure)
{
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, structure};

    if (physical->get_properties2 && (physical->api_version >= VK_API_VERSION_1_2 ||
                                      physical_device_has_extension(physical, extension)))
        physical->get_properties2(physical->handle, &all);
}

static void describe_identity(const struct physical_device *physical, struct device *device)
{
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties properties;
    const VkPhysicalDeviceLimits *limits = &properties.limits;

    physical->queries->GetPhysicalDeviceProperties(physical->handle, &properties);
    read_properties(physical, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, &driver);
    *device = (struct device){
        .vendor_id = properties.vendorID,
        .device_id = properties.deviceID,
        .driver_id = driver.driverID,
        .packed_version = properties.driverVersion,
        .limits[DEVICE_MAX_IMAGE_DIMENSION_1D] = limits->maxImageDimension1D,
        .limits[DEVICE_MAX_COMPUTE_SHARED_MEMORY_SIZE] = limits->maxComputeSharedMemorySize,
        .limits[DEVICE_MAX_COMPUTE_WORK_GROUP_INVOCATIONS] = limits->maxComputeWorkGroupInvocations,
        .for_passes.point_size_range = {limits->pointSizeRange[0], limits->pointSizeRange[1]},
    };
    snprintf(device->name, sizeof device->name, "%s", properties.deviceName);
    snprintf(device->driver_info, sizeof device->driver_info, "%s", driver.driverInfo);
}

static uint8_t widths(VkBool32 half, VkBool32 single, VkBool32 wide)
{
    return (half ? PASS_WIDTH_16 : 0) | (single ? PASS_WIDTH_32 : 0) | (wide ? PASS_WIDTH_64 : 0);
}

static void describe_float_controls(const struct physical_device *physical,
                                    struct pass_device *device)
{
    VkPhysicalDeviceFloatControlsProperties controls = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};

    read_properties(physical, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, &controls);
    device->round_to_even_widths =
        widths(controls.shaderRoundingModeRTEFloat16, controls.shaderRoundingModeRTEFloat32,
               controls.shaderRoundingModeRTEFloat64);
    device->denorm_preserve_widths =
        widths(controls.shaderDenormPreserveFloat16, controls.shaderDenormPreserveFloat32,
               controls.shaderDenormPreserveFloat64);
    device->signed_zero_inf_nan_widths = widths(controls.shaderSignedZeroInfNanPreserveFloat16,
                                                controls.shaderSignedZeroInfNanPreserveFloat32,
                                                controls.shaderSignedZeroInfNanPreserveFloat64);
    device->rounding_independence = (enum pass_independence)controls.roundingModeIndependence;
    device->denorm_independence = (enum pass_independence)controls.denormBehaviorIndependence;
}

static void describe_subgroups(const struct physical_device *physical, struct pass_device *device)
{
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};

    if (physical->api_version >= VK_API_VERSION_1_1 && physical->get_properties2)
        physical->get_properties2(physical->handle, &all);
    device->has_subgroup_shuffle = subgroups.supportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    device->has_subgroup_ballot = subgroups.supportedOperations & VK_SUBGROUP_FEATURE_BALLOT_BIT;
}

static void read_features(const struct physical_device *physical, const struct structure *structure,
                          struct feature_set *features)
{
    struct {
        VkBaseOutStructure header;
        VkBool32 values[FEATURES_IN_A_STRUCTURE];
    } link = {{structure->type}};
    VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &link};

    if (structure->type == all.sType) {
        physical->queries->GetPhysicalDeviceFeatures(physical->handle, &all.features);
        memcpy(link.values, &all.features, sizeof all.features);
    } else if (physical->get_features2) {
        physical->get_features2(physical->handle, &all);
    }
    structure_collect_features(structure, link.values, features);
}

static bool may_add_any(const struct structure *structure, const struct feature_set *wanted,
                        const struct feature_set *found)
{
    for (uint32_t i = 0; i < structure->feature_count; i++) {
        unsigned feature = structure->features[i];

        if ((!wanted || feature_set_has(wanted, feature)) && !feature_set_has(found, feature))
            return true;
    }
    return false;
}

/* Those of `wanted` that the device has. The driver is asked at most once for each structure. */
static struct feature_set find_features(const struct physical_device *physical,
                                        const struct feature_set *wanted)
{
    struct feature_set found = {0};

    for (size_t i = 0; i < structure_count; i++) {
        const struct structure *structure = &structure_table[i];

        if (may_add_any(structure, wanted, &found) &&
            physical_device_has_structure(physical, structure))
            read_features(physical, structure, &found);
    }
    for (size_t i = 0; wanted && i < COUNT_OF(found.bits); i++)
        found.bits[i] &= wanted->bits[i];
    return found;
}

bool physical_device_has_feature(const struct physical_device *physical, const char *name)
{
    struct feature_set set = {0};
    int feature = vulkan_feature_find(name);

    if (feature < 0)
        return false;
    feature_set_add(&set, feature);
    set = find_features(physical, &set);
    return feature_set_has(&set, feature);
}

void physical_device_describe(const struct physical_device *physical,
                              const struct feature_set *wanted, struct device *device)
{
    describe_identity(physical, device);
    describe_float_controls(physical, &device->for_passes);
    describe_subgroups(physical, &device->for_passes);
    device->features = find_features(physical, wanted);
    device_identify(device);
}
