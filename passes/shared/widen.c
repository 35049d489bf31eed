#include "passes/shared/widen.h"

enum { OPERAND_LIMIT = 4 };

static bool is_narrow(enum ir_scalar scalar)
{
    return ir_width(scalar) == 8 || ir_width(scalar) == 16;
}

ir_id pass_widen(struct ir_builder *b, const struct ir_inst *inst, uint32_t first, uint32_t count)
{
    enum ir_scalar narrow = ir_scalar_of(b, ir_argument(b, inst, first));
    enum ir_scalar result = ir_scalar_of(b, inst->type);
    ir_id operands[OPERAND_LIMIT];

    if (!is_narrow(narrow) || inst->argument_count > OPERAND_LIMIT)
        return PASS_KEEP;

    /* Not ir_convert(): the operation says that an integer is signed, whatever its type says. */
    ir_op conversion = ir_is_float(narrow) ? IR_OP(FConvert) : IR_OP(SConvert);
    ir_id wide = ir_type_like(b, ir_is_float(narrow) ? IR_F32 : IR_I32, inst->type);
    for (uint32_t i = 0; i < inst->argument_count; i++) {
        operands[i] = inst->arguments[i];
        if (i >= first && i < first + count)
            operands[i] = ir_build(b, conversion, wide, IR_LIST(operands[i]));
    }

    struct ir_list arguments = ir_list(operands, inst->argument_count);
    if (result == IR_BOOL || ir_is_float(result) != ir_is_float(narrow))
        return ir_build(b, inst->op, inst->type, arguments);
    return ir_build(b, conversion, inst->type, IR_LIST(ir_build(b, inst->op, wide, arguments)));
}
