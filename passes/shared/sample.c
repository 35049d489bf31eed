#include "passes/shared/sample.h"

#include "ir/analysis/pointers.h"
#include "ir/preamble.h"

enum {
    LEVEL_OPERANDS = SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask |
                     SpvImageOperandsMinLodMask,
};

static const struct form {
    ir_op implicit, explicit;
    bool has_reference, is_projective;
} forms[] = {
    {IR_OP(ImageSampleImplicitLod), IR_OP(ImageSampleExplicitLod), false, false},
    {IR_OP(ImageSampleDrefImplicitLod), IR_OP(ImageSampleDrefExplicitLod), true, false},
    {IR_OP(ImageSampleProjImplicitLod), IR_OP(ImageSampleProjExplicitLod), false, true},
    {IR_OP(ImageSampleProjDrefImplicitLod), IR_OP(ImageSampleProjDrefExplicitLod), true, true},
    {IR_OP(ImageSparseSampleImplicitLod), IR_OP(ImageSparseSampleExplicitLod), false, false},
    {IR_OP(ImageSparseSampleDrefImplicitLod), IR_OP(ImageSparseSampleDrefExplicitLod), true, false},
};

static const struct form *form_of(ir_op op)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].implicit == op || forms[i].explicit == op)
            return &forms[i];
    }
    return NULL;
}

bool is_implicit_sample(ir_op op)
{
    const struct form *form = form_of(op);
    return form && form->implicit == op;
}

bool takes_derivatives(ir_op op)
{
    static const ir_op takers[] = {TAKERS_OF_DERIVATIVES};

    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        if (takers[i] == op)
            return true;
    }
    return false;
}

/* Operands stand in the order of their bits. */
static void read_operands(const struct ir_builder *b, struct sample *sample)
{
    const struct ir_inst *inst = sample->inst;
    uint32_t next = (uint32_t)sample->before_mask.count;
    uint32_t mask = next < inst->argument_count ? inst->arguments[next++] : 0;

    if (mask & SpvImageOperandsBiasMask)
        sample->bias = ir_argument(b, inst, next++);
    if (mask & SpvImageOperandsLodMask)
        sample->lod = ir_argument(b, inst, next++);
    for (unsigned i = 0; i < 2 && mask & SpvImageOperandsGradMask; i++)
        sample->gradients[i] = ir_argument(b, inst, next++);

    sample->offsets = ir_list(inst->arguments + next, 0);
    for (uint32_t bit = SpvImageOperandsConstOffsetMask; bit < SpvImageOperandsMinLodMask;
         bit *= 2) {
        if (mask & bit && ir_argument(b, inst, next++))
            sample->offsets.count++;
    }
    if (mask & SpvImageOperandsMinLodMask)
        sample->min_lod = ir_argument(b, inst, next++);
    sample->after_min_lod = ir_arguments_from(inst, next);
    sample->other_operands = mask & ~(uint32_t)LEVEL_OPERANDS;
}

bool sample_read(const struct ir_builder *b, const struct ir_inst *inst, struct sample *sample)
{
    const struct form *form = form_of(inst->op);

    if (!form)
        return false;
    const struct ir_inst *type = ir_type_of(b, inst->arguments[0]);
    const struct ir_inst *image =
        type->op == IR_OP(TypeSampledImage) ? ir_def(b->module, type->arguments[0]) : type;
    if (image->op != IR_OP(TypeImage))
        return false;

    SpvDim dimension = image->arguments[1];
    *sample = (struct sample){
        .inst = inst,
        .sampled_image = inst->arguments[0],
        .image_type = image->result,
        .coordinate = inst->arguments[1],
        .dimension = dimension,
        .axes = dimension == SpvDim1D                              ? 1
                : dimension == SpvDim3D || dimension == SpvDimCube ? 3
                                                                   : 2,
        .is_projective = form->is_projective,
        .before_mask = ir_list(inst->arguments, 2 + form->has_reference),
    };
    read_operands(b, sample);
    return true;
}

void sample_write(struct ir_builder *b, const struct sample *sample)
{
    struct ir_module *module = b->module;
    const struct form *form = form_of(sample->inst->op);
    const struct {
        uint32_t bit;
        struct ir_list words;
    } operands[] = {
        {SpvImageOperandsBiasMask, {&sample->bias, !!sample->bias}},
        {SpvImageOperandsLodMask, {&sample->lod, !!sample->lod}},
        {SpvImageOperandsGradMask, {sample->gradients, sample->gradients[0] ? 2 : 0}},
        {0, sample->offsets},
        {SpvImageOperandsMinLodMask, {&sample->min_lod, !!sample->min_lod}},
        {0, sample->after_min_lod},
    };
    uint32_t mask = sample->other_operands;
    struct ir_list words = IR_NONE;

    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        mask |= operands[i].words.count ? operands[i].bit : 0;
        words = ir_join(module, words, operands[i].words);
    }
    if (mask)
        words = ir_join(module, IR_LIST(mask), words);
    ir_set_operation(module, sample->inst,
                     sample->lod || sample->gradients[0] ? form->explicit : form->implicit,
                     ir_join(module, sample->before_mask, words));
}

ir_id sample_image_for_query(struct ir_builder *b, ir_id sampled_image, ir_id image_type)
{
    ir_id image = ir_build(b, IR_OP(Image), image_type, IR_LIST(sampled_image));

    ir_add_capability(b->module, SpvCapabilityImageQuery);
    return ir_non_uniform_if(b, ir_is_non_uniform(b, sampled_image), image);
}
