#include "ir/analysis/functions.h"

#include "ir/analysis/uses.h"
#include "ir/by_op.h"

bool ir_is_only_called(struct ir_module *module, const struct ir_inst *function)
{
    IR_FOR_EACH_USE(use, module, function->result) {
        bool is_call = use->inst->op == IR_OP(FunctionCall) && !use->index && use->inst->parent;
        bool pins = use->inst->section == IR_GLOBALS || use->inst->op == IR_OP(EntryPoint);

        if (!is_call && (pins || !ir_only_describes(module, use->inst)))
            return false;
    }
    return true;
}

void ir_check_parameters(struct ir_module *module, const struct ir_inst *function)
{
    uint32_t count = 0;

    IR_FOR_EACH_PARAMETER(parameter, function)
        count++;
    if (count + 1 != ir_def(module, function->arguments[1])->argument_count)
        ir_fail(module, function, FAILURE_MALFORMED, "does not have the parameters of its type");
}

ir_inst_list ir_functions_taking(struct ir_builder *b, bool (*is_wanted)(void *context, ir_id type),
                                 void *context)
{
    ir_inst_list functions = {0};

    IR_FOR_EACH_OP(type, b->module, IR_OP(TypeFunction)) {
        bool takes = false;

        for (uint32_t i = 1; i < type->argument_count; i++)
            takes |= is_wanted(context, type->arguments[i]);
        if (!takes)
            continue;
        IR_FOR_EACH_USE(use, b->module, type->result) {
            if (use->inst->op == IR_OP(Function) && ir_first_block(use->inst) &&
                ir_is_only_called(b->module, use->inst)) {
                ir_check_parameters(b->module, use->inst);
                VECTOR_PUSH(b->job, &functions, use->inst);
            }
        }
    }
    return functions;
}

const struct ir_inst *ir_next_parameter(const struct ir_inst *inst)
{
    do
        inst = ir_next(inst);
    while (inst->op == IR_OP(Line) || inst->op == IR_OP(NoLine));
    return inst->op == IR_OP(FunctionParameter) ? inst : NULL;
}
