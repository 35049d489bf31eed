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

static void record(struct ir_module *module, struct ir_table *uses,
                   const struct ir_operand *operand)
{
    if (!operand->id || operand->id >= module->bound)
        return;
    void **first = ir_table_at(module->job, uses, operand->id);
    struct ir_use *use = job_allocate(module->job, 1, sizeof *use);
    *use = (struct ir_use){operand->inst, *first, operand->id, (uint16_t)operand->index,
                           operand->certain};
    *first = use;
}

void ir_index_uses(struct ir_module *module, const struct ir_inst *inst, struct ir_list former)
{
    IR_FOR_EACH_ID(operand, module, inst) {
        if (operand.index >= former.count || former.words[operand.index] != operand.id)
            record(module, module->uses, &operand);
    }
}

void ir_index_use(struct ir_module *module, const struct ir_inst *inst, uint32_t index)
{
    IR_FOR_EACH_ID(operand, module, inst) {
        if (operand.index == index)
            record(module, module->uses, &operand);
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

/* Whether any word from the first instruction's arguments to the last one's end is a wanted id. */
static bool may_use(const struct ir_inst *first, const struct ir_inst *last, const bool *is_wanted,
                    uint32_t bound)
{
    const uint32_t *end = last->arguments + last->argument_count;

    for (const uint32_t *word = first->arguments; word < end; word++) {
        if (is_wanted[MIN(*word, bound)])
            return true;
    }
    return false;
}

struct ir_table ir_uses_of_globals(struct ir_module *module, ir_op op)
{
    struct ir_table uses = {0};
    uint32_t bound = module->bound;
    bool *is_wanted = JOB_NEW_ARRAY(module->job, bool, bound + 1), is_any_lifted = false;

    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        is_wanted[inst->result] |= inst->op == op;
        is_any_lifted |= inst->op == op && inst->result < module->source_bound;
    }
    for (const struct ir_inst *first = module->markers, *last; first; first = last->next) {
        last = ir_end_of_run(first);
        if (first->op == IR_MARKER || !(first->owned || is_any_lifted) ||
            !may_use(first, last, is_wanted, bound))
            continue;
        for (const struct ir_inst *inst = first; inst <= last; inst++) {
            if (!may_use(inst, inst, is_wanted, bound))
                continue;
            IR_FOR_EACH_ID(operand, module, inst) {
                if (is_wanted[MIN(operand.id, bound)])
                    record(module, &uses, &operand);
            }
        }
    }
    return uses;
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
