/* The device, with every feature and extension that bears on shaders. */
#include "audit/device/executor/executor.h"
#include "base/macros.h"

enum { EXECUTOR_POOL_SIZE = 16 << 20 };

static const struct shader_extension {
    const char *name;
    uint32_t features;     /* the type of its structure of features, or 0 */
    bool is_in_vulkan_1_3; /* where that must not be chained: VUID-VkDeviceCreateInfo-pNext-06532 */
} shader_extensions[] = {
#include "audit/device/executor/extensions.inc"
};

_Static_assert(COUNT_OF(shader_extensions) <= RUNNER_NAME_LIMIT, "the runner has room for all");

/* Two extensions may share one structure. */
static void chain_features(struct executor *executor, VkStructureType type)
{
    struct executor_features *link = executor->features;

    while (link->header.sType && link->header.sType != type)
        link++;
    if (link->header.sType)
        return;
    link->header = (VkBaseOutStructure){type, executor->runner.options.device_next};
    executor->runner.options.device_next = link;
}

static void enable_extensions(struct executor *executor)
{
    struct runner *runner = &executor->runner;
    bool is_1_3 = runner_version(runner) >= VK_API_VERSION_1_3;
    uint32_t count = 0;

    for (size_t i = 0; i < COUNT_OF(shader_extensions); i++) {
        const struct shader_extension *extension = &shader_extensions[i];

        if (!runner_has_extension(runner, NULL, extension->name))
            continue;
        runner->options.device_extensions[count++] = extension->name;
        if (extension->features && !(is_1_3 && extension->is_in_vulkan_1_3))
            chain_features(executor, (VkStructureType)extension->features);
    }
    VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     runner->options.device_next};
    vkGetPhysicalDeviceFeatures2(runner->physical_device, &all);
}

struct device_result executor_open(struct executor *executor, uint32_t device_index)
{
    struct runner_options options = {
        .application = "shadermend", .device_index = device_index, .pool_size = EXECUTOR_POOL_SIZE};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              &executor->properties13};
    struct runner *runner = &executor->runner;

    *executor = (struct executor){.properties13.sType =
                                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    if (runner_open_instance(runner, &options)) {
        /* The extensions depend on no more than Vulkan 1.2. */
        if (runner_version(runner) >= VK_API_VERSION_1_2)
            enable_extensions(executor);
        if (runner_version(runner) >= VK_API_VERSION_1_3)
            vkGetPhysicalDeviceProperties2(runner->physical_device, &properties);
        runner_open_device(runner);
    }
    struct device_result result = executor_result(executor);
    result.status = result.status ? DEVICE_UNAVAILABLE : DEVICE_DONE;
    return result;
}
