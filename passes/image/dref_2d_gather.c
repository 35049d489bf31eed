/* Qualcomm's driver filters some depth comparisons wrongly, but gathers them correctly. The filter
 * here assumes a linear sampler and level 0, which a module does not show.
 * https://crbug.com/469328925 */
#include "passes/image/shadow_sample.h"
#include "passes/pass.h"
#include "passes/shared/sample.h"

/* The components of a gather, with y growing downward. */
enum { BOTTOM_LEFT, BOTTOM_RIGHT, TOP_RIGHT, TOP_LEFT };

static ir_id size_in_texels(struct ir_builder *b, const struct shadow_sample *sample)
{
    ir_id image = sample_image_for_query(b, sample->sampled_image, sample->image_type);
    ir_id type = ir_type(b, IR_U32, 2 + sample->is_arrayed);

    ir_id size = ir_build(b, IR_OP(ImageQuerySizeLod), type, IR_LIST(image, ir_u32(b, 0)));
    return ir_convert(b, IR_F32, ir_slice(b, size, 0, 2));
}

/* In texels, from the centre of the first. */
static ir_id position_in(struct ir_builder *b, const struct shadow_sample *sample, ir_id size)
{
    ir_id scaled = ir_multiply(b, ir_slice(b, sample->coordinate, 0, 2), size);
    ir_id position = ir_with_number(b, IR_OP(FSub), scaled, 0.5);

    if (!sample->offset)
        return position;
    /* An offset is signed, whatever its type says. */
    ir_id type = ir_def(b->module, position)->type;
    return ir_add(b, position, ir_build(b, IR_OP(ConvertSToF), type, IR_LIST(sample->offset)));
}

static ir_id blend(struct ir_builder *b, ir_id texels, uint32_t left, uint32_t right, ir_id weight)
{
    ir_id from = ir_extract(b, texels, left);
    return ir_ternary(b, IR_GLSL(FMix), from, ir_extract(b, texels, right), weight);
}

static ir_id rewrite_sample(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    struct shadow_sample sample;

    if (!shadow_sample_read(b, inst, SpvDim2D, &sample))
        return PASS_KEEP;

    /* A relaxed result must not relax the coordinates. */
    b->exact = true;
    ir_id size = size_in_texels(b, &sample), position = position_in(b, &sample, size);
    ir_id top_left = ir_unary(b, IR_GLSL(Floor), position);
    ir_id weights = ir_subtract(b, position, top_left);

    /* The gather aims at the corner that the four texels share, so that a rounding error in the
     * coordinate cannot select other texels. */
    ir_id corner = ir_binary(b, IR_OP(FDiv), ir_with_number(b, IR_OP(FAdd), top_left, 1), size);
    if (sample.is_arrayed)
        corner = ir_vector(b, IR_LIST(corner, ir_extract(b, sample.coordinate, 2)));
    b->exact = false;

    ir_id texels = shadow_sample_gather(b, &sample, corner), across = ir_extract(b, weights, 0);
    ir_id top = blend(b, texels, TOP_LEFT, TOP_RIGHT, across);
    ir_id bottom = blend(b, texels, BOTTOM_LEFT, BOTTOM_RIGHT, across);
    return ir_ternary(b, IR_GLSL(FMix), top, bottom, ir_extract(b, weights, 1));
}

const struct pass pass_dref_2d_gather = {
    .name = "dref-2d-gather",
    .summary = "Compares depths on a 2D image with a gather from level 0 and a linear filter.",
    .class = PASS_ALTERING,
    .triggers = {SHADOW_SAMPLES},
    .rewrite = rewrite_sample,
};
