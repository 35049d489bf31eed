#include "ir/by_op.h"

#include "ir/indexes.h"

void ir_create_op_index(struct ir_module *module, size_t lifted_count)
{
    struct ir_op_index *index = job_allocate(module->job, 1, sizeof *index);
    uint32_t *steps = job_allocate(module->job, IR_CHAIN_COUNT + lifted_count, sizeof *steps);

    for (unsigned chain = 0; chain < IR_CHAIN_COUNT; chain++) {
        steps[chain] = 0;
        index->last_lifted[chain] = &steps[chain];
        index->last_built[chain] = NULL;
    }
    index->steps = steps;
    module->by_op = index;
}

void ir_index_ops(struct ir_module *module)
{
    ir_create_op_index(module, 0);
    IR_FOR_EACH(inst, module->markers, &module->markers[IR_SECTION_COUNT])
        ir_index_op(module, inst);
}

size_t ir_count_op(struct ir_module *module, ir_op op)
{
    size_t count = 0;

    IR_FOR_EACH_OP(inst, module, op)
        count++;
    return count;
}
