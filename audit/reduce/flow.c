/* Steps on control flow. SPIR-V 2.11, "Structured Control Flow". */
#include "audit/reduce/steps.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/region.h"
#include "ir/analysis/uses.h"
#include "ir/operands.h"

static void branch_to(struct ir_module *module, const struct ir_inst *terminator, ir_id block)
{
    ir_set_operation(module, terminator, IR_OP(Branch), IR_LIST(block));
}

/* --- A whole selection or loop is skipped --- */

static bool is_header(struct reduce_edit *edit, const struct ir_inst *inst)
{
    (void)edit;
    return ir_is_terminator(inst) && ir_merge_of(inst);
}

static void skip_construct(struct reduce_edit *edit, const struct ir_inst *branch)
{
    const struct ir_inst *merge = ir_merge_of(branch);

    branch_to(edit->b->module, branch, merge->arguments[0]);
    ir_remove(edit->b->module, merge);
}

const struct reduce_step reduce_constructs = {is_header, skip_construct, .changes_flow = true};

/* --- A loop runs once. It becomes a switch, in which its breaks are still allowed. --- */

static bool is_loop(struct reduce_edit *edit, const struct ir_inst *inst)
{
    (void)edit;
    return inst->op == IR_OP(LoopMerge) && inst->arguments[1] != inst->parent;
}

static void run_once(struct reduce_edit *edit, const struct ir_inst *merge)
{
    struct ir_module *module = edit->b->module;
    struct ir_region continuing = ir_continue_construct(module, merge);
    const struct ir_inst *branch = ir_terminator_of(merge);
    ir_id end = merge->arguments[0], body = branch->arguments[0];

    if (branch->op == IR_OP(BranchConditional))
        body = branch->arguments[branch->arguments[1] == end ? 2 : 1];
    IR_FOR_EACH_USE(use, module, merge->parent) {
        if (ir_is_terminator(use->inst) && ir_region_holds(&continuing, use->inst->parent))
            branch_to(module, use->inst, end);
    }
    ir_set_operation(module, merge, IR_OP(SelectionMerge), IR_LIST(end, 0));
    ir_set_operation(module, branch, IR_OP(Switch), IR_LIST(ir_u32(edit->b, 0), body));
}

const struct reduce_step reduce_loops = {is_loop, run_once, .changes_flow = true};

/* --- A branch keeps the first half of its targets, or in the other variant the second --- */

static bool has_arms(struct reduce_edit *edit, const struct ir_inst *inst)
{
    (void)edit;
    return inst->op == IR_OP(BranchConditional) || inst->op == IR_OP(Switch);
}

static void keep_half_of_cases(struct reduce_edit *edit, const struct ir_inst *branch)
{
    struct ir_module *module = edit->b->module;
    uint32_t case_words = ir_case_literal_words(module, branch) + 1;
    uint32_t middle = 2 + (branch->argument_count - 2) / case_words / 2 * case_words;
    struct ir_list kept = ir_list(branch->arguments, middle);

    /* Cases may fall through to the default, so that stays until one case is left to replace it. */
    if (edit->variant && middle > 2)
        kept = ir_join(module, ir_list(branch->arguments, 2), ir_arguments_from(branch, middle));
    else if (edit->variant)
        kept = ir_join(module, ir_list(branch->arguments, 1),
                       ir_arguments_from(branch, branch->argument_count - 1));
    ir_set_operation(module, branch, IR_OP(Switch), kept);
}

static void keep_arm(struct reduce_edit *edit, const struct ir_inst *branch)
{
    const struct ir_inst *merge = ir_merge_of(branch);
    bool is_switch = branch->op == IR_OP(Switch);

    if (is_switch && branch->argument_count > 2) {
        keep_half_of_cases(edit, branch);
        return;
    }
    branch_to(edit->b->module, branch, branch->arguments[is_switch ? 1 : 1 + edit->variant]);
    if (merge && merge->op == IR_OP(SelectionMerge))
        ir_remove(edit->b->module, merge);
}

const struct reduce_step reduce_arms = {has_arms, keep_arm, .variants = 2, .changes_flow = true};

/* --- A block joins its only predecessor --- */

/* Whether no code names `id` but `user`, and perhaps phis. */
static bool is_only_user(struct ir_module *module, const struct ir_inst *user, ir_id id)
{
    IR_FOR_EACH_USE(use, module, id) {
        if (use->inst != user && use->inst->op != IR_OP(Phi) &&
            !ir_only_describes(module, use->inst))
            return false;
    }
    return true;
}

static bool is_only_way_in(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return inst->op == IR_OP(Branch) && !ir_merge_of(inst) &&
           is_only_user(edit->b->module, inst, inst->arguments[0]);
}

static void join_blocks(struct reduce_edit *edit, const struct ir_inst *branch)
{
    struct ir_module *module = edit->b->module;
    const struct ir_inst *label = ir_def(module, branch->arguments[0]);

    IR_FOR_EACH_PHI(phi, label)
        reduce_replace(edit->b, phi, phi->arguments[0]);
    while (ir_next(label)->parent == label->result)
        ir_move_before(module, ir_next(label), branch);
    ir_remove(module, branch);
    reduce_replace(edit->b, label, branch->parent);
}

const struct reduce_step reduce_blocks = {is_only_way_in, join_blocks};

/* --- A function of one block moves into its only call --- */

static bool is_only_call(struct reduce_edit *edit, const struct ir_inst *inst)
{
    if (inst->op != IR_OP(FunctionCall) || inst->result == edit->reduction->culprit)
        return false;
    const struct ir_inst *callee = ir_def(edit->b->module, inst->arguments[0]);
    const struct ir_inst *last =
        ir_first_block(callee) ? ir_terminator_of(ir_first_block(callee)) : callee;
    return (last->op == IR_OP(Return) || last->op == IR_OP(ReturnValue)) &&
           is_only_user(edit->b->module, inst, callee->result);
}

static void inline_call(struct reduce_edit *edit, const struct ir_inst *call)
{
    struct ir_module *module = edit->b->module;
    const struct ir_inst *callee = ir_def(module, call->arguments[0]);
    const struct ir_inst *label = ir_first_block(callee), *last = ir_terminator_of(label);
    const struct ir_inst *top = ir_first_block(ir_function_of(module, call));
    uint32_t index = 1;

    IR_FOR_EACH_PARAMETER(parameter, callee)
        reduce_replace(edit->b, parameter, ir_argument(edit->b, call, index++));
    for (const struct ir_inst *inst; (inst = ir_next(label)) != last;)
        ir_move_before(module, inst, inst->op == IR_OP(Variable) ? ir_next(top) : call);
    reduce_replace(edit->b, call, last->op == IR_OP(ReturnValue) ? last->arguments[0] : 0);
}

const struct reduce_step reduce_calls = {is_only_call, inline_call};
