/* The forms of derivatives and of projective sampling. */
#include "ir/preamble.h"
#include "passes/generic/forms.h"

/* A plain derivative may be the fine one. Every Vulkan device has the capability. */
ir_id form_of_derivative(struct pass_context *pass, const struct ir_inst *derivative)
{
    struct ir_builder *b = pass->builder;

    if (!ir_is_float(pass_operand_scalar(pass, derivative)))
        return PASS_KEEP;
    ir_add_capability(b->module, SpvCapabilityDerivativeControl);
    return ir_unary(b, derivative->op == IR_OP(DPdx) ? IR_OP(DPdxFine) : IR_OP(DPdyFine),
                    derivative->arguments[0]);
}

/* The coordinates that come before q; 0 for an image of an unknown type. */
static uint32_t dimensions_of(const struct ir_builder *b, ir_id sampled_image)
{
    const struct ir_inst *type = ir_type_of(b, sampled_image);

    if (type->op != IR_OP(TypeSampledImage))
        return 0;
    const struct ir_inst *image = ir_def(b->module, type->arguments[0]);
    if (image->op != IR_OP(TypeImage))
        return 0;
    return image->arguments[1] == SpvDim1D ? 1 : image->arguments[1] == SpvDim3D ? 3 : 2;
}

/* The coordinates and the reference depth are divided by q (Vulkan, "Projection Operation"). */
ir_id form_of_projection(struct pass_context *pass, const struct ir_inst *sample)
{
    enum { IMAGE, COORDINATE, DREF };
    enum { TO_PLAIN = SpvOpImageSampleProjImplicitLod - SpvOpImageSampleImplicitLod };
    struct ir_builder *b = pass->builder;
    ir_id coordinate = sample->arguments[COORDINATE];
    uint32_t count = dimensions_of(b, sample->arguments[IMAGE]);

    if (!count || !ir_is_float(ir_scalar_of(b, coordinate)) ||
        ir_components(b, coordinate) <= count)
        return PASS_KEEP;
    ir_id *arguments = job_copy(b->job, sample->arguments, sample->argument_count, sizeof(ir_id));
    ir_id q = ir_extract(b, coordinate, count);
    ir_id position = ir_slice(b, coordinate, 0, count);

    arguments[COORDINATE] = ir_binary(b, IR_OP(FDiv), position, ir_splat(b, q, count));
    if (sample->op >= IR_OP(ImageSampleProjDrefImplicitLod))
        arguments[DREF] = ir_binary(b, IR_OP(FDiv), arguments[DREF], ir_convert(b, IR_F32, q));
    return ir_build(b, sample->op - TO_PLAIN, sample->type,
                    ir_list(arguments, sample->argument_count));
}
