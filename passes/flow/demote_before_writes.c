/* SwiftShader forgets at the end of a loop's turn that an invocation was demoted in it, and lets
 * the helper write to memory. A private variable keeps that knowledge. The shader cannot ask for
 * it, because lavapipe 22 crashes on the question. */
#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/reach.h"
#include "ir/builder/flow.h"
#include "ir/preamble.h"
#include "passes/pass.h"

static bool writes_shared_memory(const struct ir_builder *b, const struct ir_inst *inst)
{
    bool is_atomic = (inst->op >= IR_OP(AtomicStore) && inst->op <= IR_OP(AtomicXor)) ||
                     inst->op == IR_OP(AtomicFAddEXT) || inst->op == IR_OP(AtomicFMinEXT) ||
                     inst->op == IR_OP(AtomicFMaxEXT);
    SpvStorageClass storage = ir_storage_of(b, ir_written_pointer(inst));

    return is_atomic || inst->op == IR_OP(ImageWrite) || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

static bool demote_again(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    ir_inst_list demotes = {0}, writes = {0};
    bool has_loop = false;

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        has_loop |= inst->op == IR_OP(LoopMerge);
        if (inst->op == IR_OP(DemoteToHelperInvocation))
            VECTOR_PUSH(b->job, &demotes, inst);
        else if (writes_shared_memory(b, inst) &&
                 ir_reach_of(b->module, inst).stages & IR_STAGE_FRAGMENT)
            VECTOR_PUSH(b->job, &writes, inst);
    }
    if (!has_loop || !demotes.count || !writes.count)
        return false;

    ir_id is_demoted =
        ir_global_variable(b, SpvStorageClassPrivate, ir_type(b, IR_BOOL, 1), ir_bool(b, false));
    IR_FOR_EACH_ENTRY(entry, b->module) {
        if (entry.stage == IR_STAGE_FRAGMENT)
            ir_entry_list(b->module, &entry, is_demoted);
    }
    VECTOR_FOR_EACH(const struct ir_inst *const, demote, &demotes) {
        ir_place_before(b, *demote);
        ir_store(b, is_demoted, ir_bool(b, true));
    }
    VECTOR_FOR_EACH(const struct ir_inst *const, write, &writes) {
        if (ir_reach_of(b->module, *write).stages != IR_STAGE_FRAGMENT) {
            pass_refuse(pass, "another stage shares the function");
            continue;
        }
        ir_place_before(b, *write);

        struct ir_if construct = ir_if(b, ir_load(b, is_demoted));
        ir_build(b, IR_OP(DemoteToHelperInvocation), 0, IR_NONE);
        ir_end_if(b, &construct);
    }
    return true;
}

const struct pass pass_demote_before_writes = {
    .name = "demote-before-writes",
    .summary = "Repeats a demote before each write to memory, in a shader with loops.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(DemoteToHelperInvocation)},
    .run = demote_again,
};
