/* What a stage may ask of its subgroups. Vulkan, "Varying Subgroup Size". */
#ifndef LAYER_SHADERS_SUBGROUPS_H
#define LAYER_SHADERS_SUBGROUPS_H

#include "mend/mend.h"
#include "vk/physical_device.h"

struct subgroup_limits {
    uint32_t usual_size, least_size, greatest_size;
    uint32_t per_workgroup;
    VkShaderStageFlags sized_stages;
};

/* For a device with subgroupSizeControl; all zeros before Vulkan 1.1. */
struct subgroup_limits subgroup_limits_of(const struct physical_device *physical);

struct subgroup_request {
    uint32_t size; /* 0 if none is required */
    bool is_full, may_vary;
};

/* Makes a stage's request what the rules ask for, as far as that is valid. Returns NULL, or why
 * some or all of it stays as it was. */
const char *subgroup_request_edit(struct subgroup_request *request, VkShaderStageFlagBits stage,
                                  const struct mend_subgroups *wanted,
                                  const struct subgroup_limits *limits);

#endif
