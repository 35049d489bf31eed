/* Vulkan clamps the size of a point to the device's range, but old NVIDIA drivers do not.
 * https://anglebug.com/40644663 */
#include "passes/interface/outputs.h"
#include "passes/pass.h"

enum {
    STAGES = IR_STAGE_VERTEX | IR_STAGE_TESSELLATION_EVALUATION | IR_STAGE_GEOMETRY,
};

static ir_id clamp_size(struct pass_context *pass, ir_id size)
{
    struct ir_builder *b = pass->builder;
    const float *range = pass->device->point_size_range;
    ir_id least = ir_number_like(b, size, range[0]);

    return ir_ternary(b, IR_GLSL(NClamp), size, least, ir_number_like(b, size, range[1]));
}

static bool clamp_point_sizes(struct pass_context *pass)
{
    /* Transform feedback records the size as it was written. */
    return !ir_has_capability(pass->builder->module, SpvCapabilityTransformFeedback) &&
           outputs_mend_on_exit(pass, STAGES, SpvBuiltInPointSize, clamp_size);
}

const struct pass pass_clamp_point_size = {
    .name = "clamp-point-size",
    .summary = "Clamps the point size to the device's range.",
    .class = PASS_EXACT,
    .stages = STAGES,
    /* A module does not show whether a later stage reads the size, which then sees it clamped. */
    .changes_interface = true,
    .run = clamp_point_sizes,
};
