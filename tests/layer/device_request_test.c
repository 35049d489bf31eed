/* Enabling the features that passes name, on made-up devices of each version. */
#include "tests/unit.h"
#include "vk/chain.h"
#include "vk/device_request.h"

#define DEMOTE "shaderDemoteToHelperInvocation"
#define DEMOTE_EXTENSION VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME
#define DEMOTE_STRUCTURE                                                                           \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES

static VkExtensionProperties extensions[] = {{DEMOTE_EXTENSION},
                                             {VK_KHR_16BIT_STORAGE_EXTENSION_NAME}};

static bool enable(struct device_request *request, uint32_t version, const char *feature)
{
    struct physical_device physical = {
        .api_version = version, .extensions = extensions, .extension_count = COUNT_OF(extensions)};
    bool enabled = device_request_enable(request, &physical, feature);
    struct feature_set features = device_request_features(request);

    assert_int_equal(feature_set_has_named(&features, feature), enabled);
    return enabled;
}

TEST(a_core_feature_joins_the_programs_own)
{
    static const VkPhysicalDeviceFeatures own = {.wideLines = VK_TRUE};
    struct device_request request = {.info.pEnabledFeatures = &own};

    assert_true(enable(&request, VK_API_VERSION_1_0, "shaderInt64"));
    assert_true(enable(&request, VK_API_VERSION_1_0, "shaderInt16"));
    assert_true(request.info.pEnabledFeatures->wideLines &&
                request.info.pEnabledFeatures->shaderInt64);
    assert_null(request.info.pNext);
    device_request_free(&request);
}

TEST(a_core_feature_goes_where_the_program_keeps_them)
{
    static const VkPhysicalDeviceFeatures2 own = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    struct device_request request = {.info.pNext = &own};

    assert_true(enable(&request, VK_API_VERSION_1_1, "shaderInt64"));
    assert_null(request.info.pEnabledFeatures);
    device_request_free(&request);
}

TEST(a_gathering_structure_is_used_and_never_joined_by_its_parts)
{
    static const VkPhysicalDeviceVulkan13Features own = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    struct device_request request = {.info.pNext = &own};

    assert_true(enable(&request, VK_API_VERSION_1_3, DEMOTE));
    assert_null(chain_find(request.info.pNext, DEMOTE_STRUCTURE));
    device_request_free(&request);
}

TEST(an_extension_is_added_only_before_its_promotion)
{
    struct device_request old = {0}, new = {0};

    assert_true(enable(&old, VK_API_VERSION_1_0, DEMOTE));
    assert_true(enable(&old, VK_API_VERSION_1_0, DEMOTE));
    assert_int_equal(old.info.enabledExtensionCount, 1);
    assert_string_equal(old.info.ppEnabledExtensionNames[0], DEMOTE_EXTENSION);

    assert_true(enable(&new, VK_API_VERSION_1_3, DEMOTE));
    assert_int_equal(new.info.enabledExtensionCount, 0);
    assert_non_null(chain_find(new.info.pNext, DEMOTE_STRUCTURE));
    device_request_free(&old);
    device_request_free(&new);
}

TEST(what_cannot_be_asked_for_validly_is_not)
{
    struct device_request request = {0};

    /* The device lacks the extension; it depends on another; only a gathering structure has it. */
    assert_false(enable(&request, VK_API_VERSION_1_1, "shaderFloat16"));
    assert_false(enable(&request, VK_API_VERSION_1_0, "storageBuffer16BitAccess"));
    assert_false(enable(&request, VK_API_VERSION_1_3, "shaderOutputLayer"));
    assert_null(request.info.pNext);
    assert_int_equal(request.info.enabledExtensionCount, 0);
    device_request_free(&request);
}

TEST(behind_an_unknown_structure_only_writable_memory_will_do)
{
    static const VkPhysicalDeviceVulkan13Features fixed = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan13Features writable = fixed;
    VkBaseInStructure unknown = {(VkStructureType)1999999000, (const void *)&fixed};
    struct device_request request = {.info.pNext = &unknown};

    assert_false(enable(&request, VK_API_VERSION_1_3, DEMOTE));
    unknown.pNext = (const void *)&writable;
    assert_true(enable(&request, VK_API_VERSION_1_3, DEMOTE));
    device_request_free(&request);
    assert_false(writable.shaderDemoteToHelperInvocation);
}

TEST(the_two_generated_tables_name_the_same_features)
{
    for (size_t i = 0; i < structure_count; i++) {
        const struct structure *structure = &structure_table[i];

        assert_ptr_equal(structure_find(structure->type), structure);
        assert_true(structure->size <= sizeof(VkPhysicalDeviceFeatures2));
        for (uint32_t j = 0; j < structure->feature_count; j++)
            assert_true(structure->features[j] < vulkan_feature_count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_core_feature_joins_the_programs_own),
        cmocka_unit_test(a_core_feature_goes_where_the_program_keeps_them),
        cmocka_unit_test(a_gathering_structure_is_used_and_never_joined_by_its_parts),
        cmocka_unit_test(an_extension_is_added_only_before_its_promotion),
        cmocka_unit_test(what_cannot_be_asked_for_validly_is_not),
        cmocka_unit_test(behind_an_unknown_structure_only_writable_memory_will_do),
        cmocka_unit_test(the_two_generated_tables_name_the_same_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
