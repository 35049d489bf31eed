/* Lavapipe 22.3 aborts when the operand of a broadcast from the first invocation was last computed
 * as a float. A bitcast does not hide that from it, so integers are rewritten too. */
#include "ir/preamble.h"
#include "passes/pass.h"

enum { SCOPE, VALUE };

static ir_id first_active_invocation(struct ir_builder *b, ir_id scope)
{
    ir_id ballot_type = ir_type(b, IR_U32, 4);
    ir_id active =
        ir_build(b, IR_OP(GroupNonUniformBallot), ballot_type, IR_LIST(scope, ir_bool(b, true)));

    return ir_build(b, IR_OP(GroupNonUniformBallotFindLSB), ir_type(b, IR_U32, 1),
                    IR_LIST(scope, active));
}

static ir_id rewrite_broadcast(struct ir_builder *b, const struct ir_inst *broadcast)
{
    ir_id scope = ir_argument(b, broadcast, SCOPE), value = ir_argument(b, broadcast, VALUE);

    if (!ir_width(ir_scalar_of(b, value)))
        return PASS_KEEP;
    if (!pass_device(b)->has_subgroup_shuffle)
        return pass_refuse(b, "the device has no subgroup shuffle");
    ir_add_capability(b->module, SpvCapabilityGroupNonUniformShuffle);
    ir_id first = first_active_invocation(b, scope);
    return ir_build(b, IR_OP(GroupNonUniformShuffle), broadcast->type,
                    IR_LIST(scope, value, first));
}

const struct pass pass_broadcast_first_shuffle = {
    .name = "broadcast-first-shuffle",
    .summary = "Broadcasts from the first active invocation with a ballot and a shuffle.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(GroupNonUniformBroadcastFirst)},
    .rewrite = rewrite_broadcast,
};
