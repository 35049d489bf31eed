/* What a newly compiled module may use: the SPIR-V version, and the features that the device has
 * enabled. */
#ifndef IR_BUILDER_TARGET_H
#define IR_BUILDER_TARGET_H

#include "ir/grammar/op.h"

#include <stdbool.h>

enum ir_feature {
    IR_FEATURE_FLOAT16,
    IR_FEATURE_STORAGE_BUFFER_16BIT,
    IR_FEATURE_UNIFORM_BUFFER_16BIT,
    IR_FEATURE_PUSH_CONSTANT_16BIT,
    IR_FEATURE_INPUT_OUTPUT_16BIT,
    IR_FEATURE_CLIP_DISTANCE,
    IR_FEATURE_DUAL_SOURCE_BLEND,
    IR_FEATURE_GEOMETRY_SHADER,
    IR_FEATURE_SAMPLE_RATE_SHADING,
    IR_FEATURE_CUBE_ARRAY,
    IR_FEATURE_READ_WITHOUT_FORMAT,
    IR_FEATURE_WRITE_WITHOUT_FORMAT,
    IR_FEATURE_FRAGMENT_STORES,
    IR_FEATURE_DEMOTE,
    IR_FEATURE_INTEGER_DOT_PRODUCT,
    IR_FEATURE_UNIFORM_STANDARD_LAYOUT,
    IR_FEATURE_SUBGROUP_EXTENDED_TYPES,
    IR_FEATURE_SUBGROUP_SIZE_CONTROL,
    IR_FEATURE_FULL_SUBGROUPS,
    IR_FEATURE_MAINTENANCE_4,

    /* These are properties, in the order of VkSubgroupFeatureFlagBits. */
    IR_FEATURE_SUBGROUP_BASIC,
    IR_FEATURE_SUBGROUP_VOTE,
    IR_FEATURE_SUBGROUP_ARITHMETIC,
    IR_FEATURE_SUBGROUP_BALLOT,
    IR_FEATURE_SUBGROUP_SHUFFLE,
    IR_FEATURE_SUBGROUP_SHUFFLE_RELATIVE,
    IR_FEATURE_SUBGROUP_CLUSTERED,
    IR_FEATURE_SUBGROUP_QUAD,
    IR_FEATURE_COUNT,
};

/* Vulkan's name for it: a member of a structure of features, or a VkSubgroupFeatureFlagBits. */
const char *ir_feature_name(enum ir_feature feature);

struct ir_target {
    uint32_t version;         /* the highest SPIR-V version, as IR_VERSION() gives it */
    uint32_t features;        /* a bit for each enum ir_feature */
    uint32_t subgroup_stages; /* enum ir_stage: where subgroup operations work */
    uint32_t least_subgroup_size, greatest_subgroup_size; /* that a compute stage may require */
    bool has_default_point_size;
};

/* Vulkan 1.1 with every optional capability, and with its own rules for uniform buffers and
 * workgroup sizes. */
extern const struct ir_target ir_offline_target;

static inline bool ir_target_has(const struct ir_target *target, enum ir_feature feature)
{
    return target->features >> feature & 1;
}

struct ir_module;

/* What is sure to be enabled wherever this module is valid. */
struct ir_target ir_target_of(const struct ir_module *module);

/* Declares the feature's capability and extension, if it has any. */
void ir_declare_feature(struct ir_module *module, enum ir_feature feature);

#endif
