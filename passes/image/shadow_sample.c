#include "passes/image/shadow_sample.h"

#include "passes/shared/sample.h"

enum { REFERENCE = 2 }; /* of the instruction */
enum { ARRAYED = 3 };   /* of OpTypeImage */

enum { OFFSETS = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask };

static bool reads_level_zero(const struct ir_builder *b, const struct sample *sample)
{
    uint64_t level = 0;

    return !sample->bias && !sample->gradients[0] && !sample->min_lod &&
           (!sample->lod || ir_read_constant(b, sample->lod, 0, &level)) && !level;
}

bool shadow_sample_read(const struct ir_builder *b, const struct ir_inst *inst, SpvDim dimension,
                        struct shadow_sample *shadow)
{
    struct sample sample;

    /* The Depth operand of OpTypeImage is not checked: Vulkan ignores it, and goes by the opcode.
     */
    if (!sample_read(b, inst, &sample) || sample.dimension != dimension ||
        ir_scalar_of(b, inst->type) != IR_F32 || ir_scalar_of(b, sample.coordinate) != IR_F32 ||
        !reads_level_zero(b, &sample) || sample.other_operands & ~(uint32_t)OFFSETS)
        return false;
    *shadow = (struct shadow_sample){
        .sampled_image = sample.sampled_image,
        .image_type = sample.image_type,
        .coordinate = sample.coordinate,
        .reference = inst->arguments[REFERENCE],
        .offset = sample.offsets.count ? sample.offsets.words[0] : 0,
        .is_arrayed = ir_def(b->module, sample.image_type)->arguments[ARRAYED],
    };
    return !shadow->offset || ir_is_integer(ir_scalar_of(b, shadow->offset));
}

ir_id shadow_sample_gather(struct ir_builder *b, const struct shadow_sample *sample,
                           ir_id coordinate)
{
    return ir_build(b, IR_OP(ImageDrefGather), ir_type(b, IR_F32, 4),
                    IR_LIST(sample->sampled_image, coordinate, sample->reference));
}
