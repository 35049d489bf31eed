#include "vk/target.h"

#include "vk/name_list.h"

/* Vulkan, "Versions and Formats". */
static uint32_t spirv_version_of(uint32_t api_version)
{
    static const uint32_t by_minor[] = {IR_VERSION(1, 0), IR_VERSION(1, 3), IR_VERSION(1, 5),
                                        IR_VERSION(1, 6)};
    return by_minor[MIN(VK_API_VERSION_MINOR(api_version), COUNT_OF(by_minor) - 1)];
}

/* The IR's bits for subgroup operations, and for WGSL's three stages, have the same values as
 * Vulkan's. */
static void describe_subgroups(struct ir_target *target, const struct physical_device *physical)
{
    enum { OPERATIONS = (1 << (IR_FEATURE_COUNT - IR_FEATURE_SUBGROUP_BASIC)) - 1 };
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};

    if (ir_target_has(target, IR_FEATURE_SUBGROUP_SIZE_CONTROL))
        subgroups.pNext = &sizes;
    physical->get_properties2(physical->handle, &all);

    target->features |= (subgroups.supportedOperations & OPERATIONS) << IR_FEATURE_SUBGROUP_BASIC;
    target->subgroup_stages =
        subgroups.supportedStages & (IR_STAGE_VERTEX | IR_STAGE_FRAGMENT | IR_STAGE_COMPUTE);
    if (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) {
        target->least_subgroup_size = sizes.minSubgroupSize;
        target->greatest_subgroup_size = sizes.maxSubgroupSize;
    }
}

bool target_prepare(struct ir_target *target, const struct physical_device *physical,
                    struct device_request *request)
{
    static const char storage_class[] = VK_KHR_STORAGE_BUFFER_STORAGE_CLASS_EXTENSION_NAME;
    struct feature_set enabled = device_request_features(request);

    *target = (struct ir_target){.version = spirv_version_of(physical->api_version)};
    for (unsigned i = 0; i < IR_FEATURE_SUBGROUP_BASIC; i++)
        target->features |= (uint32_t)feature_set_has_named(&enabled, ir_feature_name(i)) << i;
    if (physical->api_version >= VK_API_VERSION_1_1) {
        describe_subgroups(target, physical);
        return true;
    }
    return !physical_device_has_extension(physical, storage_class) ||
           name_list_add(&request->arena, &request->info.ppEnabledExtensionNames,
                         &request->info.enabledExtensionCount, storage_class);
}
