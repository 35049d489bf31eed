/* A loop's own test is best: it leaves with the values that the program meant to leave with. A new
 * exit leads to the merge block, where each value is what it last was. If that would break
 * dominance beyond repair, it returns from the function. */
#include "passes/flow/bound_loops/exits.h"

#include "ir/analysis/calls.h"
#include "ir/analysis/region.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"
#include "passes/flow/escapes.h"

enum { MERGE_BLOCK };
enum { CONDITION, IF_TRUE, IF_FALSE };

/* How many blocks after the header may come before the test. */
enum { TEST_DISTANCE_LIMIT = 16 };

struct loop {
    struct loop_exit exit;
    bool is_in_continue_construct, has_new_exit;
};

struct search {
    struct ir_builder *b;
    struct nesting original;
    VECTOR(struct loop) loops;
    struct map continued; /* a block's innermost continue construct, as that loop's header */
    struct map rejoining; /* the unreachable blocks that lead into reachable ones */
    struct map bypassed;  /* the merge blocks that have a new edge */
    struct ir_type_traits traits;
};

/* --- The loop's own exits --- */

static bool take_exit(struct loop_exit *exit, const struct ir_inst *branch)
{
    ir_id end = exit->merge->arguments[MERGE_BLOCK];

    if (branch->op != IR_OP(BranchConditional) ||
        (branch->arguments[IF_TRUE] != end && branch->arguments[IF_FALSE] != end))
        return false;
    exit->branch = branch;
    exit->leaves_if_true = branch->arguments[IF_TRUE] == end;
    exit->ends_turn =
        branch->arguments[exit->leaves_if_true ? IF_FALSE : IF_TRUE] == exit->merge->parent;
    return true;
}

static bool find_test_at_top(const struct ir_module *module, struct loop_exit *exit)
{
    const struct ir_inst *branch = ir_terminator_of(exit->merge);

    for (unsigned i = 0; i < TEST_DISTANCE_LIMIT && branch->op == IR_OP(Branch); i++) {
        const struct ir_inst *next = ir_def(module, branch->arguments[0]);

        if (next->op != IR_OP(Label) || next->result == exit->merge->arguments[MERGE_BLOCK])
            return false;
        branch = ir_terminator_of(next);
    }
    return take_exit(exit, branch);
}

static bool find_test_at_back_edge(struct ir_module *module, struct loop_exit *exit)
{
    IR_FOR_EACH_USE(use, module, exit->merge->parent) {
        if (take_exit(exit, use->inst))
            return true;
    }
    return false;
}

/* An outer loop comes before those in it. */
static void note_loop(struct search *s, const struct ir_inst *merge)
{
    struct ir_module *module = s->b->module;
    struct loop loop = {
        .exit.merge = merge,
        .is_in_continue_construct = map_get(&s->continued, merge->parent).number,
    };
    struct ir_region construct = ir_continue_construct(module, merge);

    if (ir_def(module, merge->parent)->op != IR_OP(Label) ||
        ir_merge_of(ir_terminator_of(merge)) != merge ||
        ir_def(module, merge->arguments[MERGE_BLOCK])->op != IR_OP(Label))
        ir_fail(module, merge, FAILURE_MALFORMED, "lacks a header or a merge block");
    VECTOR_FOR_EACH(const struct ir_inst *const, label, &construct.blocks)
        map_at(module->job, &s->continued, (*label)->result)->number = merge->parent;
    loop.has_new_exit =
        !find_test_at_top(module, &loop.exit) && !find_test_at_back_edge(module, &loop.exit);
    VECTOR_PUSH(module->job, &s->loops, loop);
}

/* --- New exits --- */

/* Bringing such a block to life would change what dominates the code that it joins. A back edge
 * changes nothing. */
static void find_rejoining_blocks(struct search *s)
{
    struct ir_module *module = s->b->module;
    ir_id_list waiting = {0};

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Label) && nesting_reaches(&s->original, inst->result))
            VECTOR_PUSH(module->job, &waiting, inst->result);
    }
    while (waiting.count) {
        ir_id block = waiting.items[--waiting.count];

        IR_FOR_EACH_USE(use, module, block) {
            ir_id from = use->inst->parent;
            bool is_edge = ir_is_terminator(use->inst) || use->inst->op == IR_OP(LoopMerge);

            if (is_edge && !nesting_reaches(&s->original, from) &&
                map_get(&s->continued, from).number != block &&
                !map_at(module->job, &s->rejoining, from)->number++)
                VECTOR_PUSH(module->job, &waiting, from);
        }
    }
}

static ir_id zero_if_any(struct search *s, ir_id type)
{
    return ir_type_traits_of(s->b, &s->traits, type) & IR_TYPE_IS_RESTRICTED
               ? ir_append(s->b->module, IR_OP(Undef), type, IR_NONE)->result
               : ir_null(s->b, type);
}

static void return_instead(struct search *s, const struct ir_inst *terminator)
{
    struct ir_module *module = s->b->module;
    ir_id type = ir_function_of(module, terminator)->type;

    if (ir_def(module, type)->op == IR_OP(TypeVoid))
        ir_set_operation(module, terminator, IR_OP(Return), IR_NONE);
    else
        ir_set_operation(module, terminator, IR_OP(ReturnValue), IR_LIST(zero_if_any(s, type)));
}

/* Leaves the header with its phis and a branch to the rest. */
static void split_header(struct ir_builder *b, struct loop_exit *exit)
{
    ir_place_after(b, ir_def(b->module, exit->merge->parent));
    ir_prepare_split(b);
    exit->branch = ir_terminator_of(exit->merge);
    exit->leaves_if_true = true;
}

/* What a phi gets from the first exit that can be taken. Its block may head another loop. */
static ir_id value_on_exit(struct search *s, const struct ir_inst *phi)
{
    for (uint32_t i = 1; i < phi->argument_count; i += 2) {
        if (nesting_reaches(&s->original, phi->arguments[i]) &&
            map_get(&s->continued, phi->arguments[i]).number != phi->parent)
            return phi->arguments[i - 1];
    }
    return zero_if_any(s, phi->type);
}

static void exit_to_merge_block(struct search *s, const struct loop_exit *exit)
{
    struct ir_module *module = s->b->module;
    ir_id end = exit->merge->arguments[MERGE_BLOCK];

    ir_set_operation(module, exit->branch, IR_OP(BranchConditional),
                     IR_LIST(ir_bool(s->b, false), end, exit->branch->arguments[0]));
    IR_FOR_EACH_PHI(phi, ir_def(module, end)) {
        ir_id value = value_on_exit(s, phi);

        ir_set_operation(
            module, phi, IR_OP(Phi),
            ir_join(module, ir_arguments_from(phi, 0), IR_LIST(value, exit->merge->parent)));
    }
    map_at(module->job, &s->bypassed, end)->number = 1;
}

static void undo_exit_to_merge_block(struct ir_module *module, const struct loop_exit *exit)
{
    ir_set_operation(module, exit->branch, IR_OP(Branch),
                     IR_LIST(exit->branch->arguments[IF_FALSE]));
    IR_FOR_EACH_PHI(phi, ir_def(module, exit->merge->arguments[MERGE_BLOCK]))
        ir_set_operation(module, phi, IR_OP(Phi), ir_list(phi->arguments, phi->argument_count - 2));
}

static void exit_by_return(struct search *s, struct loop_exit *exit)
{
    ir_place_before(s->b, exit->branch);
    struct ir_if leaving = ir_if(s->b, ir_bool(s->b, false));
    ir_terminate(s->b, IR_OP(Unreachable), IR_NONE);
    return_instead(s, s->b->cursor->previous);
    ir_end_if(s->b, &leaving);
    exit->branch = leaving.branch;
}

static void add_exits_to_merge_blocks(struct search *s)
{
    find_rejoining_blocks(s);
    VECTOR_FOR_EACH(struct loop, loop, &s->loops) {
        if (!loop->has_new_exit)
            continue;
        split_header(s->b, &loop->exit);
        if (!map_get(&s->rejoining, loop->exit.merge->arguments[MERGE_BLOCK]).number)
            exit_to_merge_block(s, &loop->exit);
    }
}

/* Says whether the loop has an exit in the end. */
static bool settle_exit(struct search *s, struct loop *loop)
{
    struct loop_exit *exit = &loop->exit;

    if (!loop->has_new_exit || map_get(&s->bypassed, exit->merge->arguments[MERGE_BLOCK]).number)
        return true;
    if (exit->branch->op == IR_OP(BranchConditional))
        undo_exit_to_merge_block(s->b->module, exit);

    /* The back edge must post-dominate a continue construct. SPIR-V 2.11.1, "Rules for Structured
     * Control-flow Declarations". */
    if (loop->is_in_continue_construct)
        return false;
    exit_by_return(s, exit);
    return true;
}

loop_exits loop_exits_make(struct pass_context *pass)
{
    struct search s = {.b = pass->builder, .original = nesting_find(pass->builder->module)};
    struct ir_module *module = s.b->module;
    loop_exits exits = {0};

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(LoopMerge))
            note_loop(&s, inst);
    }
    add_exits_to_merge_blocks(&s);

    struct nesting nesting = nesting_find(module);
    escapes_repair(s.b, &nesting, &s.bypassed, true);
    VECTOR_FOR_EACH(struct loop, loop, &s.loops) {
        if (settle_exit(&s, loop))
            VECTOR_PUSH(module->job, &exits, loop->exit);
        else
            pass_refuse(pass, "a loop in a continue construct can get no new exit");
    }

    /* What follows an endless loop, or a call of one, may have been marked so. */
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Unreachable) && nesting_reaches(&nesting, inst->parent))
            return_instead(&s, inst);
    }
    return exits;
}
