/* The forms of derivatives and of projective sampling. */
#include "ir/preamble.h"
#include "passes/generic/forms.h"
#include "passes/shared/sample.h"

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

/* The coordinates and the reference depth are divided by q (Vulkan, "Projection Operation"). */
ir_id form_of_projection(struct pass_context *pass, const struct ir_inst *sample)
{
    enum { COORDINATE = 1, DREF };
    enum { TO_PLAIN = SpvOpImageSampleProjImplicitLod - SpvOpImageSampleImplicitLod };
    struct ir_builder *b = pass->builder;
    ir_id coordinate = sample->arguments[COORDINATE];
    struct sample parts;
    uint32_t count = sample_read(b, sample, &parts) ? parts.axes : 0;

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
