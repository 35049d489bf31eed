/* What the watch enables on devices that lavapipe is not. */
#include "layer/watch/features.h"
#include "tests/layer/attaching.h"
#include "tests/watch/watching.h"
#include "vk/chain.h"

static VkPhysicalDeviceFeatures core_features;

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice handle,
                                               VkPhysicalDeviceFeatures *features)
{
    (void)handle;
    *features = core_features;
}

/* Of the newer features, it has only addresses. */
static VKAPI_ATTR void VKAPI_CALL get_features2(VkPhysicalDevice handle,
                                                VkPhysicalDeviceFeatures2 *features)
{
    VkPhysicalDeviceBufferDeviceAddressFeatures *addresses =
        chain_find(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES);

    (void)handle;
    if (addresses)
        addresses->bufferDeviceAddress = VK_TRUE;
}

static uint32_t enable(struct device_request *request)
{
    static VkExtensionProperties older = {VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME};
    struct queries queries = {.GetPhysicalDeviceFeatures = get_features};
    struct physical_device physical = {
        .queries = &queries,
        .api_version = VK_API_VERSION_1_2,
        .extensions = &older,
        .extension_count = 1,
        .get_features2 = get_features2,
    };

    return watch_enable_features(request, &physical, &(struct log){LOG_WARN, in_home("log")});
}

static void assert_warns_once(const char *part)
{
    const char *text = new_log_text();

    assert_holds(text, part);
    assert_string_equal(strchr(text, '\n'), "\n");
}

TEST(a_stage_that_may_not_store_is_left_out)
{
    struct device_request request = {0};

    core_features = (VkPhysicalDeviceFeatures){.fragmentStoresAndAtomics = VK_TRUE};
    uint32_t stages = enable(&request);

    assert_int_equal(stages &
                         (IR_STAGES_BEFORE_RASTERIZATION | IR_STAGE_FRAGMENT | IR_STAGE_COMPUTE),
                     IR_STAGE_MESH | IR_STAGE_FRAGMENT | IR_STAGE_COMPUTE);
    assert_memory_equal(request.info.pEnabledFeatures, &core_features, sizeof core_features);
    assert_warns_once("vertexPipelineStoresAndAtomics cannot be enabled");

    /* The driver's older extension is not taken for it. */
    assert_int_equal(request.info.enabledExtensionCount, 0);
    assert_non_null(chain_find(request.info.pNext,
                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES));
    device_request_free(&request);
}

static void assert_unwatched(VkDeviceCreateInfo info, const char *why)
{
    struct device_request request = {info};

    assert_int_equal(enable(&request), 0);
    assert_ptr_equal(request.info.pNext, info.pNext);
    assert_null(request.info.pEnabledFeatures);
    assert_warns_once(why);
    device_request_free(&request);
}

TEST(what_stands_in_the_way_is_one_warning)
{
    static const char *const older[] = {VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME};
    VkDeviceGroupDeviceCreateInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO,
                                           .physicalDeviceCount = 2};
    VkPhysicalDeviceVulkanMemoryModelFeatures model = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
        .vulkanMemoryModel = VK_TRUE};

    assert_unwatched(
        (VkDeviceCreateInfo){.enabledExtensionCount = 1, .ppEnabledExtensionNames = older},
        "the program is not watched for NaNs: it uses VK_EXT_buffer_device_address");
    assert_unwatched((VkDeviceCreateInfo){.pNext = &group}, "a device group");
    assert_unwatched((VkDeviceCreateInfo){.pNext = &model}, "vulkanMemoryModelDeviceScope");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCH_TEST(a_stage_that_may_not_store_is_left_out),
        WATCH_TEST(what_stands_in_the_way_is_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
