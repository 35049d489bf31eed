#include "ir/pack.h"

enum { PAGE_WORDS = 1024 };

struct ir_packing {
    uint32_t *words; /* the rest of the open page */
    size_t room;
    struct ir_inst *free_nodes; /* linked by `next` */
};

void ir_begin_packing(struct ir_module *module)
{
    module->packing = JOB_NEW(module->job, struct ir_packing);
}

struct ir_inst *ir_packing_node(struct ir_module *module)
{
    struct ir_inst *node = module->packing->free_nodes;

    if (!node)
        return JOB_NEW(module->job, struct ir_inst);
    module->packing->free_nodes = node->next;
    *node = (struct ir_inst){0};
    return node;
}

uint32_t *ir_packing_words(struct ir_module *module, size_t count)
{
    struct ir_packing *packing = module->packing;

    if (count > packing->room) {
        packing->room = MAX(count, PAGE_WORDS);
        packing->words = job_allocate(module->job, packing->room, sizeof *packing->words);
    }
    packing->room -= count;
    packing->words += count;
    return packing->words - count;
}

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
        above->next->previous = above;
        inst->next = module->packing->free_nodes;
        module->packing->free_nodes = inst;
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
