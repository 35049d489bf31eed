#include "passes/pass.h"

enum ir_scalar pass_operand_scalar(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    bool are_known = ir_scalar_of(b, inst->type) != IR_OTHER;

    for (uint32_t i = 0; i < inst->argument_count; i++) {
        if (!ir_def(b->module, inst->arguments[i])->type) {
            pass_refuse(pass, "an operand's type is unknown");
            return IR_OTHER;
        }
        are_known &= ir_scalar_of(b, inst->arguments[i]) != IR_OTHER;
    }
    return are_known ? ir_scalar_of(b, ir_argument(b, inst, 0)) : IR_OTHER;
}

ir_id pass_set_operand(struct ir_builder *b, const struct ir_inst *inst, uint32_t index,
                       ir_id value)
{
    if (ir_argument(b, inst, index) == value)
        return PASS_KEEP;
    ir_set_argument(b->module, inst, index, value);
    return PASS_EDITED;
}

void pass_place_at_use(struct ir_builder *b, const struct ir_inst *inst, uint32_t index)
{
    if (inst->op == IR_OP(Phi)) {
        const struct ir_inst *parent = ir_def(b->module, ir_argument(b, inst, index + 1));

        if (parent->op != IR_OP(Label))
            ir_fail(b->module, inst, FAILURE_MALFORMED, "has a parent that is no block");
        inst = ir_terminator_of(parent);
    }
    ir_place_before(b, inst);
}

ir_id pass_repeat(struct ir_builder *b, const struct ir_inst *inst, ir_id type, uint32_t index,
                  ir_id value)
{
    struct ir_list head = ir_join(b->module, ir_list(inst->arguments, index), IR_LIST(value));

    return ir_build(b, inst->op, type,
                    ir_join(b->module, head, ir_arguments_from(inst, index + 1)));
}

ir_id pass_copy_value(struct ir_builder *b, const struct ir_inst *copy, ir_id value)
{
    enum { TARGET, SOURCE, MEMORY_OPERANDS };

    if (copy->argument_count == MEMORY_OPERANDS) {
        ir_store(b, copy->arguments[TARGET], value);
        return PASS_REMOVE;
    }
    /* The target may need its memory operands, as a physical pointer does Aligned
     * (VUID-StandaloneSpirv-PhysicalStorageBuffer64-04708), so the copy stays. */
    ir_id local = ir_variable(b, ir_type_of(b, value)->result, 0);
    ir_store(b, local, value);
    return pass_set_operand(b, copy, SOURCE, local);
}

ir_id pass_specialized(struct ir_builder *b, ir_id type, struct ir_list operation)
{
    return ir_insert(b->module, b->cursor, IR_OP(SpecConstantOp), type, 0, operation)->result;
}
