/* Making a function whole again after its branches have changed. */
#include "audit/reduce/steps.h"
#include "ir/analysis/uses.h"
#include "ir/operands.h"

/* The blocks that branches lead to from each function's start. */
static struct ir_table find_reachable(struct ir_module *module)
{
    struct ir_table reachable = {0};
    ir_inst_list pending = {0};

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function) && ir_first_block(inst))
            VECTOR_PUSH(module->job, &pending, ir_first_block(inst));
    }
    while (pending.count) {
        const struct ir_inst *label = pending.items[--pending.count];

        if (label->op != IR_OP(Label) || ir_table_get(&reachable, label->result))
            continue;
        *ir_table_at(module->job, &reachable, label->result) = (void *)label;
        IR_FOR_EACH_ID(target, module, ir_terminator_of(label))
            VECTOR_PUSH(module->job, &pending, ir_def(module, target.id));
    }
    return reachable;
}

/* A block that a reachable header names must stay, in the least form that its role allows. */
static void remove_block(struct ir_builder *b, const struct ir_table *reachable,
                         const struct ir_inst *label)
{
    struct ir_module *module = b->module;
    const struct ir_inst *terminator = ir_terminator_of(label);

    IR_FOR_EACH(inst, label, terminator) {
        if (inst->type)
            reduce_replace(b, inst, reduce_zero(b, inst->type));
        else
            ir_remove(module, inst);
    }
    IR_FOR_EACH_USE(use, module, label->result) {
        const struct ir_inst *merge = use->inst;

        if ((merge->op != IR_OP(SelectionMerge) && merge->op != IR_OP(LoopMerge)) ||
            !ir_table_get(reachable, merge->parent))
            continue;
        if (use->index)
            ir_set_operation(module, terminator, IR_OP(Branch), IR_LIST(merge->parent));
        else
            ir_set_operation(module, terminator, IR_OP(Unreachable), IR_NONE);
        return;
    }
    ir_remove(module, terminator);
    ir_remove(module, label);
}

/* The value that a phi's pairs give for this predecessor, or 0. */
static ir_id value_from(struct ir_list pairs, ir_id block)
{
    for (size_t i = 0; i + 1 < pairs.count; i += 2) {
        if (pairs.words[i + 1] == block)
            return pairs.words[i];
    }
    return 0;
}

static void fit_phi(struct ir_builder *b, const struct ir_inst *phi)
{
    struct ir_list pairs = IR_NONE;
    bool gains = false;

    IR_FOR_EACH_USE(use, b->module, phi->parent) {
        ir_id block = use->inst->parent, value = value_from(ir_arguments_from(phi, 0), block);

        if (!ir_is_terminator(use->inst) || value_from(pairs, block))
            continue;
        gains |= !value;
        pairs =
            ir_join(b->module, pairs, IR_LIST(value ? value : reduce_zero(b, phi->type), block));
    }
    if (gains || pairs.count != phi->argument_count)
        ir_set_operation(b->module, phi, IR_OP(Phi), pairs);
}

void reduce_repair_flow(struct ir_builder *b)
{
    struct ir_table reachable = find_reachable(b->module);

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Label) && !ir_table_get(&reachable, inst->result))
            remove_block(b, &reachable, inst);
    }
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Phi))
            fit_phi(b, inst);
    }
}
