#include "passes/image/shadow_sample.h"

enum { SAMPLED_IMAGE, COORDINATE, REFERENCE, OPERAND_MASK, OPERANDS };
enum { DIMENSION = 1, ARRAYED = 3 };

enum { OFFSETS = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask };

static bool read_operands(const struct ir_builder *b, const struct ir_inst *inst,
                          struct shadow_sample *sample)
{
    uint32_t mask = inst->argument_count > OPERAND_MASK ? inst->arguments[OPERAND_MASK] : 0;
    uint32_t next = OPERANDS;
    uint64_t level = 0;

    if (mask & ~(uint32_t)(SpvImageOperandsLodMask | OFFSETS))
        return false;
    if (mask & SpvImageOperandsLodMask &&
        !ir_read_constant(b, ir_argument(b, inst, next++), 0, &level))
        return false;
    if (mask & OFFSETS)
        sample->offset = ir_argument(b, inst, next);
    return !level && (!sample->offset || ir_is_integer(ir_scalar_of(b, sample->offset)));
}

bool shadow_sample_read(const struct ir_builder *b, const struct ir_inst *inst, SpvDim dimension,
                        struct shadow_sample *sample)
{
    const struct ir_inst *type = ir_type_of(b, inst->arguments[SAMPLED_IMAGE]);
    const struct ir_inst *image =
        type->op == IR_OP(TypeSampledImage) ? ir_def(b->module, type->arguments[0]) : type;

    /* The Depth operand of OpTypeImage is not checked: Vulkan ignores it, and goes by the opcode.
     */
    if (image->op != IR_OP(TypeImage) || image->arguments[DIMENSION] != dimension ||
        ir_scalar_of(b, inst->type) != IR_F32 ||
        ir_scalar_of(b, inst->arguments[COORDINATE]) != IR_F32)
        return false;
    *sample = (struct shadow_sample){
        .sampled_image = inst->arguments[SAMPLED_IMAGE],
        .image_type = image->result,
        .coordinate = inst->arguments[COORDINATE],
        .reference = inst->arguments[REFERENCE],
        .is_arrayed = image->arguments[ARRAYED],
    };
    return read_operands(b, inst, sample);
}

ir_id shadow_sample_gather(struct ir_builder *b, const struct shadow_sample *sample,
                           ir_id coordinate)
{
    return ir_build(b, IR_OP(ImageDrefGather), ir_type(b, IR_F32, 4),
                    IR_LIST(sample->sampled_image, coordinate, sample->reference));
}
