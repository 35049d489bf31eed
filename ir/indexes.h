/* What lifting and editing share, to keep the list and the indexes up to date. Nothing outside ir/
 * includes this. */
#ifndef IR_INDEXES_H
#define IR_INDEXES_H

#include "ir/by_op.h"
#include "ir/decorations.h"

/* A lifted module may grow by this factor, and by so many words more. A few words can declare an
 * array of millions, which a pass would then unroll. No driver would be better off with the result.
 */
enum { IR_GROWTH_FACTOR = 64, IR_GROWTH_ALLOWANCE = 1 << 18 };

/* New words for an instruction, with its own type and result. It returns their arguments. */
const uint32_t *ir_encode(struct ir_module *module, const struct ir_inst *inst, ir_op op,
                          struct ir_list arguments);

/* Links in an instruction that is in no list, and neither opens nor closes anything. */
void ir_link_before(const struct ir_module *module, struct ir_inst *inst, struct ir_inst *place);

static inline void ir_define(struct ir_module *module, ir_id id, struct ir_inst *inst)
{
    if (id)
        *ir_table_at(module->job, &module->definitions, id) = inst;
}

static inline bool ir_is_annotation(const struct ir_inst *inst)
{
    return ir_shapes[inst->op].section == IR_NAMES || ir_shapes[inst->op].section == IR_ANNOTATIONS;
}

/* Makes the instruction the last of its run. */
static inline void ir_end_run(const struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->run_goes_on && !inst->owned)
        bits_add(module->run_ends, (uint32_t)(inst - module->lifted));
    ((struct ir_inst *)inst)->run_goes_on = false;
}

/* Lets the run above go on, if the node and the new words of `inst` both follow it in memory. */
static inline void ir_extend_run(const struct ir_module *module, const struct ir_inst *inst)
{
    struct ir_inst *above = inst->previous;

    if (above + 1 == inst && above->owned &&
        above->arguments + above->argument_count == inst->arguments - inst->prefix)
        above->run_goes_on = true;
    else
        ir_end_run(module, above);
}

/* An empty index, with entries for so many lifted instructions. */
void ir_create_op_index(struct ir_module *module, size_t lifted_count);

/* Records an instruction that is new or has a new op. */
static inline void ir_index_op(struct ir_module *module, const struct ir_inst *inst)
{
    struct ir_op_link **last = &module->by_op->last_built[ir_chain_of(inst->op)];
    struct ir_op_link *link = job_allocate(module->job, 1, sizeof *link);

    *link = (struct ir_op_link){inst, link};
    if (*last) {
        link->next = (*last)->next;
        (*last)->next = link;
    }
    *last = link;
}

/* ir_append() of an OpDecorate without operands. */
void ir_append_decoration(struct ir_module *module, ir_id target, uint32_t kind);

static inline void ir_index_decoration(struct ir_module *module, const struct ir_inst *inst,
                                       uint32_t member, uint32_t kind, const uint32_t *operands)
{
    if (inst->arguments[0] >= module->bound)
        return;
    void **first = ir_table_at(module->job, module->decorations, inst->arguments[0]);
    struct ir_decoration *decoration = job_allocate(module->job, 1, sizeof *decoration);

    *decoration = (struct ir_decoration){inst, *first, operands, member, kind};
    *first = decoration;
    module->decoration_kinds |= UINT64_C(1) << kind % 64;
}

/* Records a name or decoration that is new or has new words. */
void ir_index_annotation(struct ir_module *module, const struct ir_inst *inst);

/* Records the uses of an instruction, except those that its `former` arguments held too. */
void ir_index_uses(struct ir_module *module, const struct ir_inst *inst, struct ir_list former);

/* Records the use, if it is one, that an argument has just become. */
void ir_index_use(struct ir_module *module, const struct ir_inst *inst, uint32_t index);

#endif
