#include "ir/pack.h"

/* Adds the instruction to the run above it if their words touch, and else makes it a run. */
static void pack(struct ir_module *module, struct ir_inst *inst)
{
    struct ir_inst *above = inst->previous;
    const uint32_t *words = inst->arguments - inst->prefix;
    uint16_t count = (uint16_t)(inst->prefix + inst->argument_count);

    if (inst->result)
        *ir_table_at(module->job, &module->definitions, inst->result) = NULL;
    if (above->op == IR_UNKNOWN && above->arguments + above->argument_count == words &&
        above->argument_count + count <= UINT16_MAX) {
        above->argument_count += count;
        above->next = inst->next;
        above->run_goes_on = false;
        above->next->previous = above;
        inst->next = module->free_nodes;
        module->free_nodes = inst;
    } else {
        inst->op = IR_UNKNOWN;
        inst->type = inst->result = 0;
        inst->arguments = words;
        inst->argument_count = count;
        inst->prefix = 0;
    }
}

void ir_pack(struct ir_module *module, const struct ir_inst *start, const struct ir_inst *end)
{
    const struct ir_inst *last = end->previous;
    const struct ir_inst *label = last->op == IR_OP(Label) ? last : ir_def(module, last->parent);

    for (struct ir_inst *inst = start->next, *next; inst != end; inst = next) {
        next = inst->next;
        if (inst != label && !(inst == last && ir_is_terminator(inst)))
            pack(module, inst);
    }
}
