/* A bit field that reaches beyond its integer is undefined. WGSL cuts it off there. */
#include "ir/builder/guards.h"
#include "passes/pass.h"

static ir_id rewrite_bitfield(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    uint32_t offset_index = inst->op == IR_OP(BitFieldInsert) ? 2 : 1;
    ir_id base = ir_argument(b, inst, 0);
    ir_id offset = ir_argument(b, inst, offset_index);
    ir_id count = ir_argument(b, inst, offset_index + 1);

    if (!ir_is_integer(pass_operand_scalar(pass, inst)))
        return PASS_KEEP;
    ir_clamp_bitfield(b, base, &offset, &count);
    ir_id result = pass_set_operand(b, inst, offset_index, offset);
    return pass_set_operand(b, inst, offset_index + 1, count) == PASS_KEEP ? result : PASS_EDITED;
}

const struct pass pass_clamp_bitfield = {
    .name = "clamp-bitfield",
    .summary = "Limits a bit field's offset and count to the bits of its integer.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(BitFieldInsert), IR_OP(BitFieldSExtract), IR_OP(BitFieldUExtract)},
    .rewrite = rewrite_bitfield,
};
