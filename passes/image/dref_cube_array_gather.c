/* Qualcomm's 32-bit driver gets depth comparisons on cube arrays wrong, but gathers them correctly.
 * The mean of the four gives coarser shadows than filtering would. https://crbug.com/465179684 */
#include "passes/image/shadow_sample.h"
#include "passes/pass.h"

static ir_id rewrite_sample(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    struct shadow_sample sample;

    if (!shadow_sample_read(b, inst, SpvDimCube, &sample) || !sample.is_arrayed)
        return PASS_KEEP;
    return ir_with_number(b, IR_OP(Dot), shadow_sample_gather(b, &sample, sample.coordinate), 0.25);
}

const struct pass pass_dref_cube_array_gather = {
    .name = "dref-cube-array-gather",
    .summary = "Compares depths on a cube array as the mean of a gather from level 0.",
    .class = PASS_ALTERING,
    .triggers = {SHADOW_SAMPLES},
    .rewrite = rewrite_sample,
};
