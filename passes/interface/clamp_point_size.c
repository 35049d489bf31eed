/* Vulkan clamps the size of a point to the device's range, but old NVIDIA drivers do not.
 * https://anglebug.com/40644663 */
#include "passes/interface/outputs.h"
#include "passes/pass.h"

static ir_id clamp_size(struct pass_context *pass, ir_id size)
{
    struct ir_builder *b = pass->builder;
    const float *range = pass->device->point_size_range;
    ir_id least = ir_number_like(b, size, range[0]);

    return ir_ternary(b, IR_GLSL(NClamp), size, least, ir_number_like(b, size, range[1]));
}

/* A later stage may store a whole block of built-ins without the capability for the size in it. An
 * access to the size itself needs the capability, and with it a feature of the device
 * (VUID-VkGraphicsPipelineCreateInfo-Geometry-07726). */
static uint32_t stages_with_size(const struct ir_module *module)
{
    uint32_t stages = IR_STAGE_VERTEX;

    if (ir_has_capability(module, SpvCapabilityTessellationPointSize))
        stages |= IR_STAGE_TESSELLATION_EVALUATION;
    if (ir_has_capability(module, SpvCapabilityGeometryPointSize))
        stages |= IR_STAGE_GEOMETRY;
    return stages;
}

static bool clamp_point_sizes(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    uint32_t stages = stages_with_size(b->module);

    /* Transform feedback records the size as it was written. */
    if (ir_has_capability(b->module, SpvCapabilityTransformFeedback))
        return false;
    /* A later stage must see it unclamped too, and only a geometry shader is surely the last. */
    if (pass->device->conditions & PASS_LATER_STAGES_READ_POINT_SIZE) {
        if (output_is_written(b, stages & ~(uint32_t)IR_STAGE_GEOMETRY, SpvBuiltInPointSize))
            pass_refuse(pass, "a later stage may read the point size");
        stages &= IR_STAGE_GEOMETRY;
    }
    return outputs_transform_on_exit(pass, stages, SpvBuiltInPointSize, clamp_size);
}

const struct pass pass_clamp_point_size = {
    .name = "clamp-point-size",
    .summary = "Clamps the point size to the device's range.",
    .class = PASS_EXACT,
    .stages = IR_STAGE_VERTEX | IR_STAGE_TESSELLATION_EVALUATION | IR_STAGE_GEOMETRY,
    .conditions = PASS_LATER_STAGES_READ_POINT_SIZE,
    .changes_interface = true,
    .run = clamp_point_sizes,
};
