/* Runs workloads on a device. The audit's child process and reproduce.c share these files, so they
 * use nothing but the runner and the C library. */
#ifndef AUDIT_DEVICE_EXECUTOR_EXECUTOR_H
#define AUDIT_DEVICE_EXECUTOR_EXECUTOR_H

#include "audit/device/result.h"
#include "audit/device/workload.h"
#include "vk/runner/runner.h"

enum { EXECUTOR_FEATURE_LIMIT = 32 };

/* It must not move while it is open. */
struct executor {
    struct runner runner;
    VkPhysicalDeviceVulkan13Properties properties13; /* zeros before Vulkan 1.3 */

    /* The extensions' structures of features, as far as the headers may not know them. */
    struct executor_features {
        VkBaseOutStructure header;
        VkBool32 values[EXECUTOR_FEATURE_LIMIT];
    } features[RUNNER_NAME_LIMIT];

    struct runner_pipeline pipeline;
};

/* Opens a device with all that a shader can need of it, but no robust access. Whatever it returns,
 * runner_close() follows. */
struct device_result executor_open(struct executor *executor, uint32_t device_index);

/* DEVICE_UNSUPPORTED if the workload is beyond the device. The two steps below demand that it is
 * not. */
struct device_result executor_check(const struct executor *executor,
                                    const struct workload *workload);

/* Makes the workload's pipeline, in place of the last. */
struct device_result executor_compile(struct executor *executor, const struct workload *workload);

/* Runs the last pipeline with the workload's resources, and reads back into its data. */
struct device_result executor_run(struct executor *executor, const struct workload *workload);

/* --- What the executor's files share --- */

/* How the runner has fared. */
struct device_result executor_result(const struct executor *executor);

/* The image of a resource, with the usage that the workload makes of it. */
struct runner_image executor_describe_image(const struct workload *workload, uint32_t resource);
VkBufferUsageFlags executor_buffer_usage(const struct workload *workload, uint32_t resource);

/* In bytes; 0 for a format that is compressed, has a stencil or is otherwise not for workloads. */
uint32_t executor_texel_size(VkFormat format);

/* The resource of an element of the binding, other than a combined image sampler's sampler. */
static inline uint32_t executor_element(const struct workload_binding *binding, uint32_t element)
{
    return binding->first + element % binding->period;
}

#endif
