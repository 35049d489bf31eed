/* Imagination's compiler mishandles a switch whose cases lie far apart, read as unsigned, as -1 and
 * 0 do. Numbering them from 1 leaves the blocks alone, and with them fallthrough and phis.
 * https://crbug.com/443906252 */
#include "ir/operands.h"
#include "passes/pass.h"

#define LEAST_WIDE_RANGE UINT32_C(0x7FFFFFFE)

enum { SELECTOR, DEFAULT, FIRST_CASE };

/* Each case is a literal of one or two words, and a label. */
struct cases {
    const uint32_t *words;
    uint32_t count, literal_words;
};

static uint64_t literal_of(struct cases cases, uint32_t index)
{
    const uint32_t *literal = cases.words + index * (cases.literal_words + 1);
    return literal[0] | (cases.literal_words > 1 ? (uint64_t)literal[1] << 32 : 0);
}

static ir_id label_of(struct cases cases, uint32_t index)
{
    return cases.words[index * (cases.literal_words + 1) + cases.literal_words];
}

static bool is_wide(struct cases cases)
{
    uint64_t least = UINT64_MAX, most = 0;

    for (uint32_t i = 0; i < cases.count; i++) {
        least = MIN(least, literal_of(cases, i));
        most = MAX(most, literal_of(cases, i));
    }
    return cases.count && most - least >= LEAST_WIDE_RANGE;
}

static ir_id rewrite_switch(struct pass_context *pass, const struct ir_inst *branch)
{
    struct ir_builder *b = pass->builder;
    ir_id selector = ir_argument(b, branch, SELECTOR);
    uint32_t literal_words = ir_case_literal_words(b->module, branch);
    struct ir_list rest = ir_arguments_from(branch, FIRST_CASE);
    struct cases cases = {rest.words, (uint32_t)rest.count / (literal_words + 1), literal_words};

    if (!ir_is_integer(ir_scalar_of(b, selector)) || !is_wide(cases))
        return PASS_KEEP;

    uint32_t count = FIRST_CASE, *arguments = JOB_NEW_ARRAY(b->job, uint32_t, count + rest.count);
    arguments[SELECTOR] = ir_u32(b, 0);
    arguments[DEFAULT] = ir_argument(b, branch, DEFAULT);
    for (uint32_t i = 0; i < cases.count; i++) {
        ir_id matches = ir_with_bits(b, IR_OP(IEqual), selector, literal_of(cases, i));

        arguments[SELECTOR] = ir_select(b, matches, ir_u32(b, i + 1), arguments[SELECTOR]);
        arguments[count++] = i + 1;
        arguments[count++] = label_of(cases, i);
    }
    ir_set_operation(b->module, branch, IR_OP(Switch), ir_list(arguments, count));
    return PASS_EDITED;
}

const struct pass pass_switch_wide_range = {
    .name = "switch-wide-range",
    .summary = "Renumbers the cases of a switch whose values lie far apart.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Switch)},
    .rewrite = rewrite_switch,
};
