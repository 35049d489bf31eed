/* Specializing a shader for the stage that uses it, in a pipeline or as a shader object. */
#ifndef LAYER_SHADERS_STAGE_H
#define LAYER_SHADERS_STAGE_H

#include "layer/shaders/create_call.h"

/* What the two kinds of create-info have in common. It points into a copy of the caller's own. */
struct stage {
    VkShaderStageFlagBits kind;
    const char *entry_point;
    const VkSpecializationInfo *specialization;
    const void **chain;
    VkFlags *flags;
    VkFlags varying_subgroups_bit, full_subgroups_bit;
    struct stage_layout layout;
};

struct stage stage_of_pipeline(VkPipelineShaderStageCreateInfo *info, VkPipelineLayout layout);
struct stage stage_of_shader_object(VkShaderCreateInfoEXT *info);

/* Mends a shader that awaits its pipeline, which may replace `*code`, and gives the stage the
 * subgroups that its entry point and the rules ask for. A dump gets the values of its constants. */
enum change stage_specialize(struct create_call *call, const struct stage *stage,
                             const struct shader_info *shader, struct code *code);

/* Mends and specializes a pipeline's stage, which has a module or chained code. `info` is the
 * caller's own copy; nothing that it points to is changed. */
enum change stage_mend(struct create_call *call, VkPipelineShaderStageCreateInfo *info,
                       VkPipelineLayout layout);

#endif
