/* Unrolling makes some shaders slower instead of faster.
 * https://github.com/ggml-org/llama.cpp/issues/24663 */
#include "passes/pass.h"

enum { MERGE, CONTINUE, CONTROL, OPERANDS };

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

static ir_id rewrite_loop(struct ir_builder *b, const struct ir_inst *merge)
{
    uint32_t control = merge->arguments[CONTROL];

    if (control & SpvLoopControlDontUnrollMask)
        return PASS_KEEP;

    /* Each count has one operand, in the order of the bits. */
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
    .summary = "Asks the driver to unroll no loop.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(LoopMerge)},
    .rewrite = rewrite_loop,
};
