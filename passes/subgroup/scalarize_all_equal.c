/* SwiftShader's vote on equal vectors looks at their first components alone. */
#include "passes/pass.h"

enum { SCOPE, VALUE };

static ir_id rewrite_vote(struct pass_context *pass, const struct ir_inst *vote)
{
    struct ir_builder *b = pass->builder;
    ir_id vector = ir_argument(b, vote, VALUE), all = PASS_KEEP;
    uint32_t count = ir_components(b, vector);

    for (uint32_t i = 0; count > 1 && i < count; i++) {
        ir_id equal = pass_repeat(b, vote, vote->type, VALUE, ir_extract(b, vector, i));

        all = i ? ir_and(b, all, equal) : equal;
    }
    return all;
}

const struct pass pass_scalarize_all_equal = {
    .name = "scalarize-all-equal",
    .summary = "Lets a subgroup vote on equal vectors one component at a time.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(GroupNonUniformAllEqual)},
    .rewrite = rewrite_vote,
};
