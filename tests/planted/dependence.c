#include "tests/planted/dependence.h"

#include "ir/analysis/calls.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/reach.h"
#include "ir/analysis/uses.h"
#include "ir/operands.h"

struct block {
    const struct ir_inst *terminator;
    ir_id_list successors;
    ir_inst_list controllers; /* the branches that decide whether it runs */
    uint32_t index;
    bool *post_dominators; /* by index */
};

struct analysis {
    struct ir_builder *b;
    struct ir_table blocks;
    struct map marked;
    ir_inst_list pending;
};

static struct block *block_of(const struct analysis *analysis, ir_id label)
{
    return ir_table_get(&analysis->blocks, label);
}

/* --- Control dependence, by Ferrante, Ottenstein and Warren's definition --- */

static bool narrow_post_dominators(const struct analysis *analysis, struct block *block,
                                   uint32_t count)
{
    bool changed = false;

    for (uint32_t i = 0; i < count; i++) {
        bool on_all_paths = block->successors.count;

        VECTOR_FOR_EACH(ir_id, successor, &block->successors)
            on_all_paths &= block_of(analysis, *successor)->post_dominators[i];
        changed |= block->post_dominators[i] != (on_all_paths || i == block->index);
        block->post_dominators[i] = on_all_paths || i == block->index;
    }
    return changed;
}

static void find_controllers(struct analysis *analysis, const struct ir_inst *function)
{
    struct ir_module *module = analysis->b->module;
    struct job *job = module->job;
    VECTOR(struct block) blocks = {0};

    IR_FOR_EACH(inst, function, ir_function_end(function)) {
        if (ir_is_terminator(inst))
            VECTOR_PUSH(job, &blocks, (struct block){inst, .index = blocks.count});
    }
    VECTOR_FOR_EACH(struct block, block, &blocks) {
        *ir_table_at(job, &analysis->blocks, block->terminator->parent) = block;
        block->post_dominators = memset(JOB_NEW_ARRAY(job, bool, blocks.count), true, blocks.count);
        IR_FOR_EACH_ID(operand, module, block->terminator) {
            if (ir_def(module, operand.id)->op == IR_OP(Label))
                VECTOR_PUSH(job, &block->successors, operand.id);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = blocks.count; i-- > 0;)
            changed |= narrow_post_dominators(analysis, &blocks.items[i], blocks.count);
    }
    VECTOR_FOR_EACH(struct block, branch, &blocks) {
        VECTOR_FOR_EACH(ir_id, successor, &branch->successors) {
            VECTOR_FOR_EACH(struct block, block, &blocks) {
                if (block_of(analysis, *successor)->post_dominators[block->index] &&
                    (block == branch || !branch->post_dominators[block->index]))
                    VECTOR_PUSH(job, &block->controllers, branch->terminator);
            }
        }
    }
}

/* --- From the outputs backwards --- */

static void mark(struct analysis *analysis, const struct ir_inst *inst)
{
    struct job *job = analysis->b->job;

    if (dependence_holds(&analysis->marked, inst) ||
        (inst->parent && !ir_reach_of(analysis->b->module, inst).stages))
        return;
    map_at(job, &analysis->marked, (uintptr_t)inst)->number = true;
    VECTOR_PUSH(job, &analysis->pending, inst);
}

static ir_id written_pointer(const struct ir_inst *inst)
{
    bool is_atomic = !strncmp(ir_op_name(inst->op), "OpAtomic", strlen("OpAtomic"));
    return is_atomic && inst->op != IR_OP(AtomicLoad) ? inst->arguments[0]
                                                      : ir_written_pointer(inst);
}

static bool is_output(const struct ir_builder *b, const struct ir_inst *inst)
{
    SpvStorageClass storage = ir_storage_of(b, written_pointer(inst));

    if (written_pointer(inst))
        return storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
               storage != SpvStorageClassWorkgroup;
    return inst->op == IR_OP(ImageWrite) || inst->op == IR_OP(Kill) ||
           inst->op == IR_OP(TerminateInvocation) || inst->op == IR_OP(DemoteToHelperInvocation);
}

/* What may write through a pointer, or through one that is made from it. */
static void mark_writes(struct analysis *analysis, ir_id pointer)
{
    struct ir_module *module = analysis->b->module;

    IR_FOR_EACH_USE(use, module, pointer) {
        if (written_pointer(use->inst) == pointer) {
            mark(analysis, use->inst);
        } else if (ir_is_access_chain(use->inst) || use->inst->op == IR_OP(CopyObject)) {
            mark_writes(analysis, use->inst->result);
        } else if (use->inst->op == IR_OP(FunctionCall)) {
            uint32_t index = 1;
            IR_FOR_EACH_PARAMETER(parameter, ir_def(module, use->inst->arguments[0])) {
                if (index++ == use->index)
                    mark_writes(analysis, parameter->result);
            }
        }
    }
}

static void mark_dependences(struct analysis *analysis, const struct ir_inst *inst)
{
    struct ir_module *module = analysis->b->module;
    const struct block *block = block_of(analysis, inst->parent);

    if (inst->op == IR_OP(Function)) {
        IR_FOR_EACH_USE(use, module, inst->result) {
            if (use->inst->op == IR_OP(FunctionCall))
                mark(analysis, use->inst);
        }
        return;
    }
    IR_FOR_EACH_ID(operand, module, inst) {
        const struct ir_inst *source = ir_def(module, operand.id);

        if (source->op == IR_OP(Function)) {
            IR_FOR_EACH(step, source, ir_function_end(source)) {
                if (step->op == IR_OP(ReturnValue))
                    mark(analysis, step);
            }
        } else if (source->op != IR_OP(Label)) {
            mark(analysis, source);
        } else if (inst->op == IR_OP(Phi)) {
            mark(analysis, ir_terminator_of(source));
        }
    }
    if (inst->op == IR_OP(Variable))
        mark_writes(analysis, inst->result);
    if (inst->parent)
        mark(analysis, ir_function_of(module, inst));
    for (uint32_t i = 0; block && i < block->controllers.count; i++)
        mark(analysis, block->controllers.items[i]);
}

static struct map mark_pending(struct analysis *analysis)
{
    while (analysis->pending.count)
        mark_dependences(analysis, analysis->pending.items[--analysis->pending.count]);
    return analysis->marked;
}

struct map dependence_of_outputs(struct ir_builder *b)
{
    struct analysis analysis = {b};

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function))
            find_controllers(&analysis, inst);
        else if (is_output(b, inst))
            mark(&analysis, inst);
    }
    return mark_pending(&analysis);
}

struct map dependence_of_value(struct ir_builder *b, const struct ir_inst *inst)
{
    struct analysis analysis = {b};

    mark(&analysis, inst);
    return mark_pending(&analysis);
}
