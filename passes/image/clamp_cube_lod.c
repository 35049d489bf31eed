/* Some games fill a cube map's levels only down to 8x8 texels, and then sample the smaller ones.
 * vkd3d-proton has this cure for The First Descendant. */
#include "passes/pass.h"
#include "passes/shared/sample.h"

/* In a full chain: 8x8, 4x4, 2x2 and 1x1. */
enum { LEVELS_FROM_8X8 = 4 };

static ir_id rewrite_sample(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    struct sample sample;

    if (!sample_read(b, inst, &sample) || sample.dimension != SpvDimCube ||
        !ir_is_float(ir_scalar_of(b, sample.lod)))
        return PASS_KEEP;

    ir_id image = sample_image_for_query(b, sample.sampled_image, sample.image_type);
    ir_id levels = ir_build(b, IR_OP(ImageQueryLevels), ir_type(b, IR_I32, 1), IR_LIST(image));
    ir_id last = ir_with_number(b, IR_OP(ISub), levels, LEVELS_FROM_8X8);

    sample.lod =
        ir_binary(b, IR_GLSL(FMin), sample.lod, ir_convert(b, ir_scalar_of(b, sample.lod), last));
    sample_write(b, &sample);
    return PASS_EDITED;
}

const struct pass pass_clamp_cube_lod = {
    .name = "clamp-cube-lod",
    .summary = "Keeps an explicit level of detail off a cube map's last three levels.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(ImageSampleExplicitLod), IR_OP(ImageSparseSampleExplicitLod)},
    .rewrite = rewrite_sample,
};
