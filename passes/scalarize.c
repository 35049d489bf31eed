#include "passes/pass.h"

enum { OPERAND_LIMIT = 4 };

ir_id pass_scalarize(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    uint32_t count = ir_components(b, inst->type);
    ir_id components[IR_COMPONENT_LIMIT];

    if (count == 1 || ir_scalar_of(b, inst->type) == IR_OTHER ||
        inst->argument_count > OPERAND_LIMIT)
        return PASS_KEEP;
    for (uint32_t i = 0; i < inst->argument_count; i++) {
        if (ir_scalar_of(b, inst->arguments[i]) == IR_OTHER)
            return pass_refuse(pass, "an operand's type is unknown");
    }

    for (uint32_t c = 0; c < count; c++) {
        ir_id operands[OPERAND_LIMIT];

        for (uint32_t i = 0; i < inst->argument_count; i++) {
            ir_id operand = inst->arguments[i];
            operands[i] = ir_components(b, operand) > 1 ? ir_extract(b, operand, c) : operand;
        }
        components[c] = ir_build(b, inst->op, ir_element_type(b, inst->type, c),
                                 ir_list(operands, inst->argument_count));
    }
    return ir_vector(b, ir_list(components, count));
}
