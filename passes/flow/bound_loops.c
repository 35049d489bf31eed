/* A loop that waits for a value which never comes hangs the device. Each loop counts its turns from
 * where it is entered:
 *
 *     for (turns = 0; stays && turns < (cuts < ALLOWED ? N : 1); turns++)
 *
 * `cuts` is how often the invocation has had to end this loop. Without it, a nest of endless loops
 * would take N to the power of its depth; with it, each level adds N * ALLOWED turns. */
#include "ir/preamble.h"
#include "passes/flow/bound_loops/exits.h"
#include "passes/pass.h"

enum { MERGE_BLOCK, CONTINUE_TARGET, CONTROL };

/* A loop may run to its bound this often, or more often within this many turns. */
enum { LEAST_CUTS = 16, WASTED_TURNS = 1 << 20 };

/* One array for all loops, so that each entry point lists one variable. */
static ir_id declare_cuts(struct ir_builder *b, uint32_t count)
{
    ir_id element = ir_type(b, IR_U32, 1);
    ir_id type = ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(element, ir_u32(b, count)));
    ir_id cuts = ir_global_variable(b, SpvStorageClassPrivate, type, ir_null(b, type));

    IR_FOR_EACH_ENTRY(entry, b->module)
        ir_entry_list(b->module, &entry, cuts);
    return cuts;
}

/* Counts a turn, and returns how many are complete. The count starts at zero with each call, and
 * again at the merge block, which is the only other way out of a loop. */
static ir_id count_turn(struct ir_builder *b, const struct loop_exit *exit)
{
    ir_id zero = ir_u32(b, 0);

    ir_place_after(b, ir_def(b->module, exit->merge->arguments[MERGE_BLOCK]));
    ir_id turns = ir_variable(b, ir_type(b, IR_U32, 1), zero);
    ir_store(b, turns, zero);

    ir_place_before(b, exit->branch);
    ir_id before = ir_load(b, turns);
    ir_id after = ir_with_bits(b, IR_OP(IAdd), before, 1);
    ir_store(b, turns, after);
    return exit->ends_turn ? after : before;
}

static void strengthen(struct ir_builder *b, const struct loop_exit *exit, uint32_t bound,
                       ir_id all_cuts, uint32_t index)
{
    ir_id turns = count_turn(b, exit), condition = exit->branch->arguments[0];
    ir_id counter = ir_access(b, all_cuts, IR_LIST(ir_u32(b, index)));
    ir_id cuts = ir_load(b, counter), one = ir_u32(b, 1);
    ir_id is_trusted =
        ir_with_bits(b, IR_OP(ULessThan), cuts, MAX(LEAST_CUTS, WASTED_TURNS / bound));
    ir_id limit = ir_select(b, is_trusted, ir_u32(b, bound), one);
    ir_id is_over = ir_binary(b, IR_OP(UGreaterThanEqual), turns, limit);
    ir_id is_cut = ir_and(b, is_over, exit->leaves_if_true ? ir_not(b, condition) : condition);

    ir_store(b, counter, ir_add(b, cuts, ir_select(b, is_cut, one, ir_u32(b, 0))));
    ir_set_argument(b->module, exit->branch, 0, ir_xor(b, condition, is_cut));
}

/* The others, such as MinIterations, promise something of the number of turns. */
static void keep_only_unroll_controls(struct ir_module *module, const struct ir_inst *merge)
{
    uint32_t control =
        merge->arguments[CONTROL] & (SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask);

    ir_set_operation(
        module, merge, IR_OP(LoopMerge),
        IR_LIST(merge->arguments[MERGE_BLOCK], merge->arguments[CONTINUE_TARGET], control));
}

static bool bound_loops(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    loop_exits exits = loop_exits_make(pass);

    if (!exits.count)
        return false;
    ir_id cuts = declare_cuts(b, exits.count);
    for (uint32_t i = 0; i < exits.count; i++) {
        strengthen(b, &exits.items[i], pass->value->number, cuts, i);
        keep_only_unroll_controls(b->module, exits.items[i].merge);
    }
    return true;
}

const struct pass pass_bound_loops = {
    .name = "bound-loops",
    .summary = "Ends each loop after a number of turns.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(LoopMerge)},
    .parameter =
        {
            .kind = PASS_PARAMETER_NUMBER,
            .summary = "the turns, counted from where the loop is entered",
            .fallback = "65536",
            .least = 1,
            .most = UINT32_MAX,
        },
    .run = bound_loops,
};
