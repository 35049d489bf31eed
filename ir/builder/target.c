#include "ir/builder/target.h"

#include "ir/preamble.h"

#define STORAGE_16BIT "SPV_KHR_16bit_storage", IR_VERSION(1, 3)
#define SUBGROUP(bit, capability)                                                                  \
    [IR_FEATURE_SUBGROUP_##bit] = {"VK_SUBGROUP_FEATURE_" #bit "_BIT", SpvCapability##capability}

/* The capability that each feature enables. Vulkan, "Capabilities". */
static const struct feature {
    const char *name;
    uint32_t capability; /* 0 for none */
    const char *extension;
    uint32_t core_since;
} features[IR_FEATURE_COUNT] = {
    [IR_FEATURE_FLOAT16] = {"shaderFloat16", SpvCapabilityFloat16},
    [IR_FEATURE_STORAGE_BUFFER_16BIT] = {"storageBuffer16BitAccess",
                                         SpvCapabilityStorageBuffer16BitAccess, STORAGE_16BIT},
    [IR_FEATURE_UNIFORM_BUFFER_16BIT] = {"uniformAndStorageBuffer16BitAccess",
                                         SpvCapabilityStorageUniform16, STORAGE_16BIT},
    [IR_FEATURE_PUSH_CONSTANT_16BIT] = {"storagePushConstant16", SpvCapabilityStoragePushConstant16,
                                        STORAGE_16BIT},
    [IR_FEATURE_INPUT_OUTPUT_16BIT] = {"storageInputOutput16", SpvCapabilityStorageInputOutput16,
                                       STORAGE_16BIT},
    [IR_FEATURE_CLIP_DISTANCE] = {"shaderClipDistance", SpvCapabilityClipDistance},
    [IR_FEATURE_DUAL_SOURCE_BLEND] = {"dualSrcBlend"},
    [IR_FEATURE_GEOMETRY_SHADER] = {"geometryShader", SpvCapabilityGeometry},
    [IR_FEATURE_SAMPLE_RATE_SHADING] = {"sampleRateShading", SpvCapabilitySampleRateShading},
    [IR_FEATURE_CUBE_ARRAY] = {"imageCubeArray", SpvCapabilitySampledCubeArray},
    [IR_FEATURE_READ_WITHOUT_FORMAT] = {"shaderStorageImageReadWithoutFormat",
                                        SpvCapabilityStorageImageReadWithoutFormat},
    [IR_FEATURE_WRITE_WITHOUT_FORMAT] = {"shaderStorageImageWriteWithoutFormat",
                                         SpvCapabilityStorageImageWriteWithoutFormat},
    [IR_FEATURE_FRAGMENT_STORES] = {"fragmentStoresAndAtomics"},
    [IR_FEATURE_DEMOTE] = {"shaderDemoteToHelperInvocation",
                           SpvCapabilityDemoteToHelperInvocationEXT,
                           "SPV_EXT_demote_to_helper_invocation", IR_VERSION(1, 6)},
    [IR_FEATURE_INTEGER_DOT_PRODUCT] = {"shaderIntegerDotProduct", SpvCapabilityDotProductKHR,
                                        "SPV_KHR_integer_dot_product", IR_VERSION(1, 6)},
    [IR_FEATURE_UNIFORM_STANDARD_LAYOUT] = {"uniformBufferStandardLayout"},
    [IR_FEATURE_SUBGROUP_EXTENDED_TYPES] = {"shaderSubgroupExtendedTypes"},
    [IR_FEATURE_SUBGROUP_SIZE_CONTROL] = {"subgroupSizeControl"},
    [IR_FEATURE_FULL_SUBGROUPS] = {"computeFullSubgroups"},
    [IR_FEATURE_MAINTENANCE_4] = {"maintenance4"},
    SUBGROUP(BASIC, GroupNonUniform),
    SUBGROUP(VOTE, GroupNonUniformVote),
    SUBGROUP(ARITHMETIC, GroupNonUniformArithmetic),
    SUBGROUP(BALLOT, GroupNonUniformBallot),
    SUBGROUP(SHUFFLE, GroupNonUniformShuffle),
    SUBGROUP(SHUFFLE_RELATIVE, GroupNonUniformShuffleRelative),
    SUBGROUP(CLUSTERED, GroupNonUniformClustered),
    SUBGROUP(QUAD, GroupNonUniformQuad),
};

const struct ir_target ir_offline_target = {
    .version = IR_VERSION(1, 3),
    .features = ((1u << IR_FEATURE_COUNT) - 1) &
                ~(1u << IR_FEATURE_UNIFORM_STANDARD_LAYOUT | 1u << IR_FEATURE_MAINTENANCE_4),
    .subgroup_stages = IR_STAGE_FRAGMENT | IR_STAGE_COMPUTE,
    .least_subgroup_size = 1,
    .greatest_subgroup_size = 128,
};

const char *ir_feature_name(enum ir_feature feature)
{
    return features[feature].name;
}

struct ir_target ir_target_of(const struct ir_module *module)
{
    struct ir_target target = {.version = module->version};

    for (unsigned i = 0; i < IR_FEATURE_COUNT; i++) {
        if (features[i].capability && ir_has_capability(module, features[i].capability))
            target.features |= 1u << i;
    }
    /* Each of the other subgroup capabilities implies the basic one. */
    if (target.features >> IR_FEATURE_SUBGROUP_BASIC)
        target.features |= 1u << IR_FEATURE_SUBGROUP_BASIC;
    return target;
}

void ir_declare_feature(struct ir_module *module, enum ir_feature feature)
{
    if (features[feature].capability)
        ir_add_capability(module, features[feature].capability);
    if (features[feature].extension)
        ir_add_extension(module, features[feature].extension, features[feature].core_since);
}
