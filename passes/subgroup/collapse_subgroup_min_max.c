/* AMD's Windows driver mishandles a subgroup's minimum or maximum of another one. The inner result
 * is the same in every invocation, so the outer has nothing to do. https://crbug.com/508265321 */
#include "ir/analysis/reach.h"
#include "passes/pass.h"

enum { SCOPE, OPERATION, VALUE };

enum {
    /* A shader call may regroup the invocations into new subgroups, even within one block
     * (Vulkan, "Shader Call Instructions"). */
    REPACKING_STAGES = IR_STAGE_RAY_GENERATION | IR_STAGE_CLOSEST_HIT | IR_STAGE_MISS |
                       IR_STAGE_INTERSECTION | IR_STAGE_CALLABLE,
    /* Enough for the copies and conversions that this pass and widen-f16-subgroup leave between
     * two reductions. */
    CONVERSION_LIMIT = 8,
};

/* Scans and clusters give each invocation its own result. */
static bool is_subgroup_extreme(const struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t scope;

    return inst->op >= IR_OP(GroupNonUniformSMin) && inst->op <= IR_OP(GroupNonUniformFMax) &&
           inst->arguments[OPERATION] == SpvGroupOperationReduce &&
           ir_read_constant(b, inst->arguments[SCOPE], 0, &scope) && scope == SpvScopeSubgroup;
}

static const struct ir_inst *before_conversions(const struct ir_builder *b, ir_id value)
{
    const struct ir_inst *origin = ir_def(b->module, value);

    for (int i = 0; i < CONVERSION_LIMIT; i++) {
        if (origin->op == IR_OP(CopyObject) || origin->op == IR_OP(FConvert))
            origin = ir_def(b->module, origin->arguments[0]);
    }
    return origin;
}

static ir_id rewrite_extreme(struct pass_context *pass, const struct ir_inst *outer)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, outer, VALUE);
    const struct ir_inst *inner = before_conversions(b, value);

    /* In another block, such as a divergent loop's, other invocations may have been active. */
    if (!is_subgroup_extreme(b, outer) || !is_subgroup_extreme(b, inner) ||
        inner->parent != outer->parent || ir_reach_of(b->module, outer).stages & REPACKING_STAGES)
        return PASS_KEEP;
    return value;
}

const struct pass pass_collapse_subgroup_min_max = {
    .name = "collapse-subgroup-min-max",
    .summary = "Drops a subgroup's minimum or maximum of a value that already is one.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(GroupNonUniformSMin), IR_OP(GroupNonUniformUMin), IR_OP(GroupNonUniformFMin),
                 IR_OP(GroupNonUniformSMax), IR_OP(GroupNonUniformUMax),
                 IR_OP(GroupNonUniformFMax)},
    .rewrite = rewrite_extreme,
};
