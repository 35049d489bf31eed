#include "ir/analysis/uses.h"

#include "ir/indexes.h"
#include "ir/operands.h"

/* Entries are never taken out: one whose instruction has changed is passed over. */
static const struct ir_use *first_current(const struct ir_use *use)
{
    while (use && (use->inst->removed || use->index >= use->inst->argument_count ||
                   use->inst->arguments[use->index] != use->id))
        use = use->next;
    return use;
}

static void record(struct ir_module *module, const struct ir_operand *operand)
{
    if (!operand->id || operand->id >= module->bound)
        return;
    void **first = ir_table_at(module->job, module->uses, operand->id);
    struct ir_use *use = job_allocate(module->job, 1, sizeof *use);
    *use = (struct ir_use){operand->inst, *first, operand->id, (uint16_t)operand->index,
                           operand->certain};
    *first = use;
}

void ir_index_uses(struct ir_module *module, const struct ir_inst *inst, struct ir_list former)
{
    IR_FOR_EACH_ID(operand, module, inst) {
        if (operand.index >= former.count || former.words[operand.index] != operand.id)
            record(module, &operand);
    }
}

void ir_index_use(struct ir_module *module, const struct ir_inst *inst, uint32_t index)
{
    IR_FOR_EACH_ID(operand, module, inst) {
        if (operand.index == index)
            record(module, &operand);
        if (operand.index >= index)
            break;
    }
}

const struct ir_use *ir_first_use(struct ir_module *module, ir_id id)
{
    if (!module->uses) {
        module->uses = JOB_NEW(module->job, struct ir_table);
        /* From the end, so that each list starts out in the module's order. */
        for (const struct ir_inst *inst = &module->markers[IR_SECTION_COUNT]; inst;
             inst = inst->previous)
            ir_index_uses(module, inst, IR_NONE);
    }
    return first_current(ir_table_get(module->uses, id));
}

const struct ir_use *ir_next_use(const struct ir_use *use)
{
    return first_current(use->next);
}

bool ir_only_describes(const struct ir_module *module, const struct ir_inst *inst)
{
    enum ir_section section = ir_shapes[inst->op].section;

    return section == IR_NAMES || section == IR_ANNOTATIONS || section == IR_ENTRY_POINTS ||
           ir_is_non_semantic(module, inst);
}

bool ir_is_used(struct ir_module *module, ir_id id)
{
    IR_FOR_EACH_USE(use, module, id)
        if (!ir_only_describes(module, use->inst))
            return true;
    return false;
}
