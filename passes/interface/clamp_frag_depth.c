/* OpenGL clamps the depth that a shader writes, and Vulkan does not, which NVIDIA's driver shows.
 * https://anglebug.com/40096643 */
#include "passes/interface/outputs.h"
#include "passes/pass.h"

static ir_id saturate(struct pass_context *pass, ir_id depth)
{
    struct ir_builder *b = pass->builder;
    ir_id zero = ir_number_like(b, depth, 0);
    return ir_ternary(b, IR_GLSL(NClamp), depth, zero, ir_number_like(b, depth, 1));
}

static bool clamp_depths(struct pass_context *pass)
{
    if (pass->device->conditions & PASS_UNRESTRICTED_DEPTH &&
        output_is_written(pass->builder, IR_STAGE_FRAGMENT, SpvBuiltInFragDepth))
        return pass_refuse(pass, "with VK_EXT_depth_range_unrestricted a depth may leave [0, 1]");
    return outputs_transform_on_exit(pass, IR_STAGE_FRAGMENT, SpvBuiltInFragDepth, saturate);
}

const struct pass pass_clamp_frag_depth = {
    .name = "clamp-frag-depth",
    .summary = "Clamps the depth that a fragment shader writes to [0, 1].",
    .class = PASS_ALTERING,
    .stages = IR_STAGE_FRAGMENT,
    .conditions = PASS_UNRESTRICTED_DEPTH,
    .run = clamp_depths,
};
