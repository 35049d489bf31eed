/* Unrolling makes some shaders slower instead of faster.
 * https://github.com/ggml-org/llama.cpp/issues/24663 */
#include "ir/analysis/pointers.h"
#include "ir/analysis/region.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum { MERGE, CONTINUE, CONTROL, OPERANDS };
enum { OUTER = 1 << 0, INNER = 1 << 1, INDEXING = 1 << 2 };

enum {
    UNROLLING_COUNTS = SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask,
    EARLIER_COUNTS = SpvLoopControlDependencyLengthMask | SpvLoopControlMinIterationsMask |
                     SpvLoopControlMaxIterationsMask | SpvLoopControlIterationMultipleMask,
};

static uint32_t count_bits(uint32_t mask)
{
    uint32_t count = 0;

    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

struct state {
    bool ready, indexes_images;
    struct map entry_functions;
    struct map blocks_in_loops;
};

static bool has_handle_arrays(struct ir_builder *b)
{
    IR_FOR_EACH_OP(pointer, b->module, IR_OP(TypePointer)) {
        if (pointer->arguments[0] == SpvStorageClassUniformConstant &&
            ir_element_type(b, pointer->arguments[1], 0))
            return true;
    }
    return false;
}

static bool indexes_images(struct ir_builder *b, ir_op op)
{
    IR_FOR_EACH_OP(chain, b->module, op) {
        if (chain->argument_count > 1 &&
            ir_storage_of(b, chain->type) == SpvStorageClassUniformConstant &&
            ir_def(b->module, chain->arguments[1])->op != IR_OP(Constant))
            return true;
    }
    return false;
}

/* A loop in a called function counts as inner, since the call may be in one. */
static bool is_outer(struct ir_builder *b, const struct state *state, const struct ir_inst *merge)
{
    return map_get(&state->entry_functions, ir_def(b->module, merge->parent)->parent).number &&
           !map_get(&state->blocks_in_loops, merge->parent).number;
}

static void mark_blocks_in(struct ir_builder *b, struct state *state, const struct ir_inst *merge)
{
    struct ir_region loop = ir_region(b->module, merge->parent, IR_LIST(merge->arguments[MERGE]));

    VECTOR_FOR_EACH(const struct ir_inst *const, label, &loop.blocks) {
        if ((*label)->result != merge->parent)
            map_at(b->job, &state->blocks_in_loops, (*label)->result)->number = 1;
    }
}

static struct state *scan_module(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct state *state = pass_state(pass, sizeof *state);

    if (state->ready)
        return state;
    IR_FOR_EACH_ENTRY(entry, b->module)
        map_at(b->job, &state->entry_functions, entry.function)->number = 1;

    bool may_nest = ir_count_op(b->module, IR_OP(LoopMerge)) > 1;
    IR_FOR_EACH_OP(merge, b->module, IR_OP(LoopMerge)) {
        if (may_nest && is_outer(b, state, merge))
            mark_blocks_in(b, state, merge);
    }
    state->indexes_images = has_handle_arrays(b) && (indexes_images(b, IR_OP(AccessChain)) ||
                                                     indexes_images(b, IR_OP(InBoundsAccessChain)));
    state->ready = true;
    return state;
}

static bool is_chosen(struct pass_context *pass, const struct ir_inst *merge)
{
    uint32_t choices = pass->value->number;

    if (choices == (OUTER | INNER | INDEXING))
        return true;
    struct state *state = scan_module(pass);
    if (state->indexes_images)
        return choices & INDEXING;
    return choices & (is_outer(pass->builder, state, merge) ? OUTER : INNER);
}

static ir_id rewrite_loop(struct pass_context *pass, const struct ir_inst *merge)
{
    struct ir_builder *b = pass->builder;
    uint32_t control = merge->arguments[CONTROL];

    if (!is_chosen(pass, merge) || control & SpvLoopControlDontUnrollMask)
        return PASS_KEEP;

    /* SPIR-V's "Loop Control" forbids Unroll, PeelCount and PartialCount beside DontUnroll. Each
     * count has one operand, in the order of the bits. */
    uint32_t first = MIN(OPERANDS + count_bits(control & EARLIER_COUNTS), merge->argument_count);
    struct ir_list rest = ir_arguments_from(merge, first + count_bits(control & UNROLLING_COUNTS));
    if (control & UNROLLING_COUNTS)
        ir_set_operation(b->module, merge, IR_OP(LoopMerge),
                         ir_join(b->module, ir_list(merge->arguments, first), rest));
    control &= ~(uint32_t)(SpvLoopControlUnrollMask | UNROLLING_COUNTS);
    ir_set_argument(b->module, merge, CONTROL, control | SpvLoopControlDontUnrollMask);
    return PASS_EDITED;
}

const struct pass pass_loop_dont_unroll = {
    .name = "loop-dont-unroll",
    .summary = "Asks the driver not to unroll loops.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(LoopMerge)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the loops; an outer one is an entry function's own and lies in no other, "
                       "and all are indexing in a module that picks an image by a computed index",
            .fallback = "outer+inner+indexing",
            /* Older lavapipes end all loops after 65,535 steps in total, and many a program stays
             * below that only because its inner loops are unrolled. They also crash on an image's
             * index that unrolling has not made constant. */
            .in_safe = "outer",
            .choices = {"outer", "inner", "indexing"},
        },
    .rewrite = rewrite_loop,
};
