/* OpGroupNonUniformAllEqual compares floats as ordered, so a NaN equals nothing. But Vulkan lets a
 * driver assume that there is no NaN, and lavapipe takes one as equal to everything. A second vote
 * needs no capability that the first does not. */
#include "passes/pass.h"

static ir_id rewrite_vote(struct pass_context *pass, const struct ir_inst *vote)
{
    struct ir_builder *b = pass->builder;

    /* The extension's form has no scope before the value. */
    bool is_core = vote->op == IR_OP(GroupNonUniformAllEqual);
    uint32_t index = is_core ? 1 : 0;
    ir_id value = ir_argument(b, vote, index);

    if (!ir_is_float(ir_scalar_of(b, value)))
        return PASS_KEEP;
    ir_id is_nan = ir_unary(b, IR_OP(IsNan), value);
    if (ir_components(b, value) > 1)
        is_nan = ir_unary(b, IR_OP(Any), is_nan);
    ir_id any_nan = is_core ? ir_build(b, IR_OP(GroupNonUniformAny), vote->type,
                                       IR_LIST(vote->arguments[0], is_nan))
                            : ir_unary(b, IR_OP(SubgroupAnyKHR), is_nan);
    ir_id all_equal = pass_repeat(b, vote, vote->type, index, value);
    return ir_and(b, all_equal, ir_not(b, any_nan));
}

const struct pass pass_all_equal_ordered = {
    .name = "all-equal-ordered",
    .summary = "Makes a subgroup's vote on equal floats fail where one of them is NaN.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(GroupNonUniformAllEqual), IR_OP(SubgroupAllEqualKHR)},
    .rewrite = rewrite_vote,
};
