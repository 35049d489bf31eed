/* Intel's Linux driver miscompiles some switches unless they stand inside a selection.
 * https://crbug.com/350528343
 *
 *     header:  if (true) goto start; else goto never;    (merges at `merge`)
 *
 *     never:   unreachable
 *
 *     start:   switch ...                                (merges at `end`)
 *
 *     end:     goto merge
 *
 * As nothing leads around the switch, the values that it defines still dominate their later uses.
 */
#include "ir/analysis/region.h"
#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"
#include "ir/operands.h"
#include "passes/pass.h"

struct state {
    bool ready;
    struct map continuing; /* the switches that stand in a continue construct, by address */
};

static bool is_wrapped(struct ir_builder *b, const struct ir_inst *merge)
{
    IR_FOR_EACH_USE(use, b->module, merge->parent) {
        if (use->inst->op == IR_OP(BranchConditional) && use->index == 1 &&
            merge->previous->op == IR_OP(Label) &&
            ir_def(b->module, use->inst->arguments[0])->op == IR_OP(ConstantTrue))
            return true;
    }
    return false;
}

/* Validators refuse this today, but older optimisers wrote it. The loop's other ways to its
 * continue target could not be told from the switch's. */
static bool merges_at_continue_target(struct ir_builder *b, const struct ir_inst *merge)
{
    IR_FOR_EACH_USE(use, b->module, merge->arguments[0]) {
        if (use->inst->op == IR_OP(LoopMerge) && use->index == 1 && use->inst->parent != use->id)
            return true;
    }
    return false;
}

static void note_switches(struct ir_builder *b, struct state *state, const struct ir_region *region)
{
    VECTOR_FOR_EACH(const struct ir_inst *const, label, &region->blocks) {
        const struct ir_inst *terminator = ir_terminator_of(*label);
        if (terminator->op == IR_OP(Switch))
            map_at(b->job, &state->continuing, (uintptr_t)terminator)->number = 1;
    }
}

static bool is_in_continue_construct(struct pass_context *pass, const struct ir_inst *branch)
{
    struct ir_builder *b = pass->builder;
    struct state *state = pass_state(pass, sizeof *state);

    if (!state->ready) {
        IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
            if (inst->op == IR_OP(LoopMerge)) {
                struct ir_region region = ir_continue_construct(b->module, inst);
                note_switches(b, state, &region);
            }
        }
        state->ready = true;
    }
    return map_get(&state->continuing, (uintptr_t)branch).number;
}

static bool is_used_outside(struct ir_builder *b, const struct ir_region *cases, ir_id value)
{
    IR_FOR_EACH_USE(use, b->module, value) {
        const struct ir_inst *user = use->inst;
        /* A phi uses its operand at the end of the parent block. */
        ir_id block = user->op == IR_OP(Phi) ? ir_argument(b, user, use->index | 1) : user->parent;

        if (block && !ir_region_holds(cases, block))
            return true;
    }
    return false;
}

static bool defines_later_value(struct ir_builder *b, const struct ir_inst *merge)
{
    struct ir_region cases = ir_region(b->module, merge->parent, IR_LIST(merge->arguments[0]));

    for (uint32_t i = 1; i < cases.blocks.count; i++) {
        IR_FOR_EACH(inst, cases.blocks.items[i], ir_terminator_of(cases.blocks.items[i])) {
            if (inst->result && is_used_outside(b, &cases, inst->result))
                return true;
        }
    }
    return false;
}

/* Gives `end` a phi for the operands that came from the switch. `bypass` is a new parent, or 0. */
static void split_phi(struct ir_builder *b, const struct ir_inst *phi,
                      const struct ir_inst *end_branch, const struct ir_region *back_edges,
                      ir_id bypass)
{
    VECTOR(uint32_t) parts[2] = {0};

    for (uint32_t i = 0; i + 1 < phi->argument_count; i += 2) {
        bool stays = ir_region_holds(back_edges, phi->arguments[i + 1]);
        VECTOR_PUSH(b->job, &parts[stays], phi->arguments[i]);
        VECTOR_PUSH(b->job, &parts[stays], phi->arguments[i + 1]);
    }
    ir_id joined = ir_insert(b->module, end_branch, IR_OP(Phi), phi->type, 0,
                             ir_list(parts[0].items, parts[0].count))
                       ->result;
    ir_id unused = bypass ? ir_intern(b, IR_OP(Undef), phi->type, IR_NONE) : 0;
    const uint32_t added[] = {joined, end_branch->parent, unused, bypass};
    ir_set_operation(b->module, phi, IR_OP(Phi),
                     ir_join(b->module, ir_list(added, bypass ? 4 : 2),
                             ir_list(parts[1].items, parts[1].count)));
}

/* Makes the switch merge at a block of its own, which leads to the old one. */
static void add_end_block(struct ir_builder *b, const struct ir_inst *merge, ir_id bypass)
{
    struct ir_module *module = b->module;
    const struct ir_inst *label = ir_def(module, merge->arguments[0]);
    const struct ir_inst *loop = ir_merge_of(ir_terminator_of(label));
    struct ir_region back_edges = {0};

    if (loop && loop->op == IR_OP(LoopMerge))
        back_edges = ir_continue_construct(module, loop);
    ir_id end = ir_insert(module, label, IR_OP(Label), 0, 0, IR_NONE)->result;
    IR_FOR_EACH_USE(use, module, label->result) {
        bool from_switch = ir_is_terminator(use->inst) && use->inst->parent != bypass &&
                           !ir_region_holds(&back_edges, use->inst->parent);
        if (use->inst == merge || from_switch)
            ir_set_argument(module, use->inst, use->index, end);
    }
    const struct ir_inst *branch =
        ir_insert(module, label, IR_OP(Branch), 0, 0, IR_LIST(label->result));
    IR_FOR_EACH_PHI(phi, label)
        split_phi(b, phi, branch, &back_edges, bypass);
}

static ir_id rewrite_switch(struct pass_context *pass, const struct ir_inst *branch)
{
    struct ir_builder *b = pass->builder;
    const struct ir_inst *merge = ir_merge_of(branch);

    if (!merge || merge->op != IR_OP(SelectionMerge) ||
        ir_def(b->module, merge->arguments[0])->op != IR_OP(Label) || is_wrapped(b, merge))
        return PASS_KEEP;
    if (!ir_case_literal_words(b->module, branch))
        return pass_refuse(pass, "the selector's type is unknown");
    if (merges_at_continue_target(b, merge))
        return pass_refuse(pass, "a switch merges at its loop's continue target");

    /* Every path through a continue construct must reach its end, so there the other arm has to go
     * around the switch after all. */
    bool goes_around = is_in_continue_construct(pass, branch);
    if (goes_around && defines_later_value(b, merge))
        return pass_refuse(
            pass, "a switch in a continue construct defines a value that is used after it");

    ir_id header = merge->parent, after = merge->arguments[0], start = ir_new_id(b->module);
    ir_id otherwise = goes_around ? after : ir_new_id(b->module);

    ir_build(b, IR_OP(SelectionMerge), 0, IR_LIST(after, SpvSelectionControlMaskNone));
    ir_terminate(b, IR_OP(BranchConditional), IR_LIST(ir_bool(b, true), start, otherwise));
    if (!goes_around) {
        ir_start_block(b, otherwise);
        ir_terminate(b, IR_OP(Unreachable), IR_NONE);
    }
    ir_start_block(b, start);
    add_end_block(b, merge, goes_around ? header : 0);
    return PASS_EDITED;
}

const struct pass pass_wrap_switch = {
    .name = "wrap-switch",
    .summary = "Puts each switch inside a selection that is always taken.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Switch)},
    .rewrite = rewrite_switch,
};
