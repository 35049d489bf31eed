/* Intel's Linux driver miscompiles nested switches unless they stand inside a selection. This is
 * the shape that ANGLE's wrapSwitchInIfTrue writes. https://crbug.com/350528343
 *
 *     header:  if (true) goto start; else goto after;    (merges at `after`)
 *
 *     start:   switch ...                                (merges at `end`)
 *
 *     end:     goto after
 *
 * The false edge is never taken, but the cases no longer dominate what follows the switch.
 * escapes.h repairs the uses of their values. */
#include "ir/analysis/calls.h"
#include "ir/analysis/region.h"
#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"
#include "passes/flow/escapes.h"
#include "passes/pass.h"

enum { NESTED = 1 << 0, SINGLE = 1 << 1 };

static bool is_switch(struct ir_builder *b, const struct ir_inst *inst, const void *context)
{
    (void)b, (void)context;
    const struct ir_inst *merge = inst->op == IR_OP(Switch) ? ir_merge_of(inst) : NULL;
    return merge && merge->op == IR_OP(SelectionMerge);
}

static ir_id merge_block_of(const struct ir_inst *branch)
{
    return ir_merge_of(branch)->arguments[0];
}

/* The merge blocks of the switches that hold another or lie in another. Calls count, because the
 * driver inlines them. */
static struct map find_nested(struct ir_builder *b, const struct nesting *nesting)
{
    struct ir_search search = ir_search_make(b, is_switch, NULL);
    struct map nested = {0}, searched = {0}, leads_to_switch = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        bool is_call = inst->op == IR_OP(FunctionCall);
        const struct construct *around =
            is_call || is_switch(b, inst, NULL) ? nesting_around(nesting, inst->parent) : NULL;

        if (!around || !around->switch_construct)
            continue;
        if (!is_call) {
            map_at(b->job, &nested, merge_block_of(inst))->number = 1;
        } else if (!map_at(b->job, &searched, inst->arguments[0])->number++) {
            ir_inst_list inner = ir_search_from(b->job, &search, inst->arguments[0]);

            VECTOR_FOR_EACH(const struct ir_inst *const, branch, &inner)
                map_at(b->job, &nested, merge_block_of(*branch))->number = 1;
            map_at(b->job, &leads_to_switch, inst->arguments[0])->number = inner.count;
        }
        if (!is_call || map_get(&leads_to_switch, inst->arguments[0]).number)
            map_at(b->job, &nested, around->switch_construct->merge)->number = 1;
    }
    return nested;
}

static bool is_wrapped(struct ir_builder *b, const struct ir_inst *merge)
{
    IR_FOR_EACH_USE(use, b->module, merge->parent) {
        if (use->inst->op == IR_OP(BranchConditional) && use->index == 1 &&
            ir_def(b->module, use->inst->arguments[0])->op == IR_OP(ConstantTrue))
            return true;
    }
    return false;
}

/* Validators refuse this today, but older optimisers wrote it. A branch to that block could be a
 * break from the switch or a continue of the loop, and only the first may be redirected. */
static bool merges_at_continue_target(struct ir_builder *b, const struct ir_inst *merge)
{
    IR_FOR_EACH_USE(use, b->module, merge->arguments[0]) {
        if (use->inst->op == IR_OP(LoopMerge) && use->index == 1 && use->inst->parent != use->id)
            return true;
    }
    return false;
}

static bool can_wrap(struct pass_context *pass, const struct nesting *nesting,
                     const struct ir_inst *branch)
{
    struct ir_builder *b = pass->builder;
    const struct ir_inst *merge = ir_merge_of(branch);
    const struct ir_inst *after = ir_def(b->module, merge->arguments[0]);

    if (after->op != IR_OP(Label) || !nesting_reaches(nesting, branch->parent) ||
        is_wrapped(b, merge))
        return false;
    if (!ir_case_literal_words(b->module, branch))
        return pass_refuse(pass, "the selector's type is unknown");
    if (merges_at_continue_target(b, merge))
        return pass_refuse(pass, "a switch merges at its loop's continue target");
    /* Unreachable code is exempt from the rules of dominance, until the false edge leads to it. */
    if (!nesting_reaches(nesting, after->result) && ir_next(after)->op != IR_OP(Unreachable))
        return pass_refuse(pass, "unreachable code follows a switch");
    return true;
}

/* Gives `end` a phi for the operands that came from the switch. `header` is a new parent. */
static void split_phi(struct ir_builder *b, const struct ir_inst *phi,
                      const struct ir_inst *end_branch, const struct ir_region *back_edges,
                      ir_id header)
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
    ir_id unused = ir_intern(b, IR_OP(Undef), phi->type, IR_NONE);
    const uint32_t added[] = {joined, end_branch->parent, unused, header};
    ir_set_operation(b->module, phi, IR_OP(Phi),
                     ir_join(b->module, ir_list(added, COUNT_OF(added)),
                             ir_list(parts[1].items, parts[1].count)));
}

/* Makes the switch merge at a block of its own, which leads to the old one. */
static void add_end_block(struct ir_builder *b, const struct ir_inst *merge, ir_id header)
{
    struct ir_module *module = b->module;
    const struct ir_inst *label = ir_def(module, merge->arguments[0]);
    const struct ir_inst *loop = ir_merge_of(ir_terminator_of(label));
    struct ir_region back_edges = {0};

    if (loop && loop->op == IR_OP(LoopMerge))
        back_edges = ir_continue_construct(module, loop);
    ir_id end = ir_insert(module, label, IR_OP(Label), 0, 0, IR_NONE)->result;
    IR_FOR_EACH_USE(use, module, label->result) {
        bool from_switch = ir_is_terminator(use->inst) && use->inst->parent != header &&
                           !ir_region_holds(&back_edges, use->inst->parent);
        if (use->inst == merge || from_switch)
            ir_set_argument(module, use->inst, use->index, end);
    }
    const struct ir_inst *branch =
        ir_insert(module, label, IR_OP(Branch), 0, 0, IR_LIST(label->result));
    IR_FOR_EACH_PHI(phi, label)
        split_phi(b, phi, branch, &back_edges, header);
}

static void wrap(struct ir_builder *b, const struct ir_inst *branch)
{
    ir_id header = branch->parent, after = merge_block_of(branch), start = ir_new_id(b->module);

    ir_place_before(b, branch);
    ir_build(b, IR_OP(SelectionMerge), 0, IR_LIST(after, SpvSelectionControlMaskNone));
    ir_terminate(b, IR_OP(BranchConditional), IR_LIST(ir_bool(b, true), start, after));
    ir_start_block(b, start);
    add_end_block(b, ir_merge_of(branch), header);
}

static bool wrap_switches(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct nesting nesting = nesting_find(b->module);
    struct map nested = find_nested(b, &nesting), chosen = {0};
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (is_switch(b, inst, NULL) &&
            pass->value->number &
                (map_get(&nested, merge_block_of(inst)).number ? NESTED : SINGLE) &&
            can_wrap(pass, &nesting, inst))
            map_at(b->job, &chosen, merge_block_of(inst))->number = 1;
    }
    if (!chosen.count)
        return false;
    for (uint32_t left = escapes_repair(b, &nesting, &chosen, false); left; left--)
        pass_refuse(pass, "a value that no variable can hold is used after its switch");

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (is_switch(b, inst, NULL) && map_get(&chosen, merge_block_of(inst)).number) {
            wrap(b, inst);
            changed = true;
        }
    }
    return changed;
}

const struct pass pass_wrap_switch = {
    .name = "wrap-switch",
    .summary = "Puts switches inside a selection that is always taken.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Switch)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary =
                "the switches; a nested one holds another or lies in one, also through calls",
            .fallback = "nested+single",
            .choices = {"nested", "single"},
        },
    .run = wrap_switches,
};
