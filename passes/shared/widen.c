#include "passes/shared/widen.h"

enum { OPERAND_LIMIT = 4 };

bool pass_is_narrow(enum ir_scalar scalar)
{
    return ir_width(scalar) == 8 || ir_width(scalar) == 16;
}

ir_id pass_extend_sign(struct ir_builder *b, ir_id value)
{
    ir_id wide = ir_type_like(b, IR_U32, value);
    ir_id bits = ir_build(b, IR_OP(UConvert), wide, IR_LIST(value));
    ir_id offset = ir_u32(b, 0);
    ir_id count = ir_u32(b, ir_width(ir_scalar_of(b, value)));

    return ir_build(b, IR_OP(BitFieldSExtract), wide, IR_LIST(bits, offset, count));
}

ir_id pass_widen(struct ir_builder *b, const struct ir_inst *inst, uint32_t first, uint32_t count)
{
    enum ir_scalar narrow = ir_scalar_of(b, ir_argument(b, inst, first));
    enum ir_scalar result = ir_scalar_of(b, inst->type);
    ir_id operands[OPERAND_LIMIT];

    /* A test or a conversion keeps its result type, so that may be any, even bfloat16. */
    bool keeps_result_type = result == IR_BOOL || inst->op == IR_OP(ConvertSToF);

    if (!pass_is_narrow(narrow) || inst->argument_count > OPERAND_LIMIT ||
        (result == IR_OTHER && !keeps_result_type))
        return PASS_KEEP;
    for (uint32_t i = first; i < first + count; i++) {
        if (ir_scalar_of(b, ir_argument(b, inst, i)) == IR_OTHER)
            return PASS_KEEP;
    }

    /* The operation reads an integer as signed, even if its type is unsigned. */
    ir_op conversion = ir_is_float(narrow) ? IR_OP(FConvert) : IR_OP(SConvert);
    ir_id wide = ir_type_like(b, ir_is_float(narrow) ? IR_F32 : IR_U32, inst->arguments[first]);
    for (uint32_t i = 0; i < inst->argument_count; i++) {
        operands[i] = inst->arguments[i];
        if (i >= first && i < first + count)
            operands[i] = ir_is_float(narrow) ? ir_convert(b, IR_F32, operands[i])
                                              : pass_extend_sign(b, operands[i]);
    }

    struct ir_list arguments = ir_list(operands, inst->argument_count);
    if (keeps_result_type)
        return ir_build(b, inst->op, inst->type, arguments);
    return ir_build(b, conversion, inst->type, IR_LIST(ir_build(b, inst->op, wide, arguments)));
}
