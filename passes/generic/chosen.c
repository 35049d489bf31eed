#include "passes/generic/chosen.h"

struct pass_chosen pass_chosen(struct pass_context *pass, bool (*takes)(ir_op op))
{
    struct ir_builder *b = pass->builder;
    struct pass_chosen chosen = {.is_named = JOB_NEW_ARRAY(b->job, bool, IR_OP_LIMIT)};
    const char *rest = pass->value->text;
    struct map ids = {0};

    for (struct pass_instruction item; pass_next_instruction(&rest, &item);) {
        if (!item.id)
            chosen.is_named[item.op] = true;
        else if (pass->is_run_for_ids && !ir_def(b->module, item.id)->parent)
            pass_refuse(pass, "no instruction in a function has that id");
        else
            map_at(b->job, &ids, item.id)->number = true;
    }
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (pass->is_run_for_ids ? !inst->result || !map_get(&ids, inst->result).number
                                 : !chosen.is_named[inst->op])
            continue;
        if (takes(inst->op) && ir_def(b->module, inst->parent)->op == IR_OP(Label))
            VECTOR_PUSH(b->job, &chosen.instructions, inst);
        else
            pass_refuse(pass, "it does not take such an instruction");
    }
    return chosen;
}
