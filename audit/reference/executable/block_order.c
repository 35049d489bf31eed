#include "audit/reference/executable/block_order.h"

#include "ir/operands.h"

struct visit {
    const struct ir_inst *label;
    bool is_finished; /* all that it leads to has been visited */
};

typedef VECTOR(struct visit) visit_stack;

static void push(struct ir_module *module, visit_stack *stack, const struct ir_inst *function,
                 ir_id id)
{
    const struct ir_inst *label = ir_def(module, id);

    if (label->op == IR_OP(Label) && ir_function_of(module, label) == function)
        VECTOR_PUSH(module->job, stack, (struct visit){label});
}

/* What is pushed last is finished first, and so comes last in the order. */
static void push_successors(struct ir_module *module, visit_stack *stack,
                            const struct ir_inst *function, const struct ir_inst *label)
{
    const struct ir_inst *terminator = ir_terminator_of(label);
    const struct ir_inst *merge = ir_merge_of(terminator);

    IR_FOR_EACH_ID(operand, module, terminator)
        push(module, stack, function, operand.id);
    if (merge && merge->op == IR_OP(LoopMerge))
        push(module, stack, function, merge->arguments[1]);
    if (merge)
        push(module, stack, function, merge->arguments[0]);
}

ir_inst_list block_order_of(struct ir_module *module, const struct ir_inst *function)
{
    visit_stack stack = {0};
    struct map seen = {0};
    ir_inst_list order = {0};

    VECTOR_PUSH(module->job, &stack, (struct visit){ir_first_block(function)});
    while (stack.count) {
        struct visit visit = stack.items[--stack.count];

        if (visit.is_finished) {
            VECTOR_PUSH(module->job, &order, visit.label);
        } else if (!map_at(module->job, &seen, visit.label->result)->number++) {
            VECTOR_PUSH(module->job, &stack, (struct visit){visit.label, true});
            push_successors(module, &stack, function, visit.label);
        }
    }
    for (uint32_t i = 0; i < order.count / 2; i++) {
        const struct ir_inst *label = order.items[i];

        order.items[i] = order.items[order.count - 1 - i];
        order.items[order.count - 1 - i] = label;
    }
    return order;
}
