/* The numbers in the comments are of VUID-VkPipelineShaderStageCreateInfo. Shader objects have the
 * same rules. */
#include "layer/shaders/subgroups.h"

#include "ir/analysis/workgroup.h"

struct subgroup_limits subgroup_limits_of(const struct physical_device *physical)
{
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &sizes};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};

    if (physical->api_version >= VK_API_VERSION_1_1 && physical->get_properties2)
        physical->get_properties2(physical->handle, &all);
    return (struct subgroup_limits){subgroups.subgroupSize, sizes.minSubgroupSize,
                                    sizes.maxSubgroupSize, sizes.maxComputeWorkgroupSubgroups,
                                    sizes.requiredSubgroupSizeStages};
}

/* A required size and a varying one exclude each other (02754), so each clears the other. */
static struct subgroup_request wish(struct subgroup_request request, VkShaderStageFlagBits stage,
                                    const struct mend_subgroups *wanted, uint32_t usual_size)
{
    const uint8_t *values = wanted->options.values;
    const bool *given = wanted->options.given;

    if (given[SUBGROUP_SIZE])
        request.size = values[SUBGROUP_SIZE];
    if (given[SUBGROUP_VARYING]) {
        request.may_vary = values[SUBGROUP_VARYING];
        if (request.may_vary)
            request.size = 0;
        else if (wanted->always_vary && !request.size)
            request.size = usual_size;
    }
    request.may_vary &= !request.size;

    /* Only stages with workgroups have full subgroups: 08988. */
    if (given[SUBGROUP_FULL] && stage & IR_WORKGROUP_STAGES)
        request.is_full = values[SUBGROUP_FULL];
    return request;
}

static const char *fault_of_size(uint32_t size, VkShaderStageFlagBits stage,
                                 const struct workgroup *workgroup,
                                 const struct subgroup_limits *limits)
{
    if (size < limits->least_size || size > limits->greatest_size)
        return "the device has no subgroups of that size";
    if (!(stage & limits->sized_stages)) /* 02755 */
        return "the device lets no such stage require a size";
    if (workgroup_invocations(workgroup) > (uint64_t)size * limits->per_workgroup) /* 02756 */
        return "its workgroup would have too many subgroups";
    return NULL;
}

/* 02757, 02758 and 02759. */
static bool can_be_full(struct subgroup_request request, const struct mend_subgroups *wanted,
                        const struct subgroup_limits *limits)
{
    uint32_t size = request.size                              ? request.size
                    : request.may_vary || wanted->always_vary ? limits->greatest_size
                                                              : limits->usual_size;
    return size && wanted->workgroup.size[0] % size == 0;
}

const char *subgroup_request_edit(struct subgroup_request *request, VkShaderStageFlagBits stage,
                                  const struct mend_subgroups *wanted,
                                  const struct subgroup_limits *limits)
{
    struct subgroup_request next = wish(*request, stage, wanted, limits->usual_size);
    const char *fault =
        next.size ? fault_of_size(next.size, stage, &wanted->workgroup, limits) : NULL;

    if (request->size && wanted->options.values[SUBGROUP_UNLESS_REQUIRED])
        return "the program requires a size itself";
    if (wanted->has_cooperative_matrices)
        return "its cooperative matrices depend on its subgroups";
    if (stage & IR_WORKGROUP_STAGES && !wanted->workgroup.size[0])
        return "the size of its workgroup is not known";
    if (fault)
        return fault;

    if (next.is_full && !can_be_full(next, wanted, limits)) {
        fault = "full subgroups need a workgroup whose width is a multiple of their size";
        if (request->is_full)
            return fault;
        next.is_full = false;
    }
    *request = next;
    return fault;
}
