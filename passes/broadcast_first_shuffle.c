/* Lavapipe 22.3 aborts when the operand of a broadcast from the first invocation was last computed
 * as a float. A bitcast does not hide that from it, so integers are rewritten too. */
#include "ir/preamble.h"
#include "passes/pass.h"

enum { BALLOT_WORDS = 4 };

static ir_id ballot_type(struct ir_builder *b)
{
    return ir_type(b, IR_U32, BALLOT_WORDS);
}

static ir_id shuffle_from_first(struct ir_builder *b, const struct ir_inst *broadcast)
{
    ir_id scope = ir_argument(b, broadcast, 0), value = ir_argument(b, broadcast, 1);

    if (!pass_device(b)->has_subgroup_shuffle)
        return pass_refuse(b, "the device has no subgroup shuffle");
    ir_add_capability(b->module, SpvCapabilityGroupNonUniformShuffle);

    ir_id yes = ir_bool(b, true);
    ir_id active = ir_build(b, IR_OP(GroupNonUniformBallot), ballot_type(b), IR_LIST(scope, yes));
    ir_id first = ir_build(b, IR_OP(GroupNonUniformBallotFindLSB), ir_type(b, IR_U32, 1),
                           IR_LIST(scope, active));
    return ir_build(b, IR_OP(GroupNonUniformShuffle), broadcast->type,
                    IR_LIST(scope, value, first));
}

/* SPV_KHR_shader_ballot cannot search a ballot. An empty word's -1 outlasts the or, and loses. */
static ir_id read_from_first(struct ir_builder *b, const struct ir_inst *broadcast)
{
    ir_id value = ir_argument(b, broadcast, 0);
    ir_id yes = ir_bool(b, true);
    ir_id active = ir_build(b, IR_OP(SubgroupBallotKHR), ballot_type(b), IR_LIST(yes));
    ir_id lowest = ir_unary(b, IR_GLSL(FindILsb), active);
    ir_id candidates = ir_or(b, lowest, ir_u32_vector(b, IR_LIST(0, 32, 64, 96)));
    ir_id first = ir_extract(b, candidates, 0);

    for (uint32_t i = 1; i < BALLOT_WORDS; i++)
        first = ir_binary(b, IR_GLSL(UMin), first, ir_extract(b, candidates, i));
    return ir_build(b, IR_OP(SubgroupReadInvocationKHR), broadcast->type, IR_LIST(value, first));
}

static ir_id rewrite_broadcast(struct ir_builder *b, const struct ir_inst *broadcast)
{
    enum ir_scalar scalar = ir_scalar_of(b, broadcast->type);

    if (!ir_is_integer(scalar) && !ir_is_float(scalar))
        return PASS_KEEP;
    return broadcast->op == IR_OP(SubgroupFirstInvocationKHR) ? read_from_first(b, broadcast)
                                                              : shuffle_from_first(b, broadcast);
}

const struct pass pass_broadcast_first_shuffle = {
    .name = "broadcast-first-shuffle",
    .summary = "Broadcasts from the first active invocation with a ballot and a shuffle.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(GroupNonUniformBroadcastFirst), IR_OP(SubgroupFirstInvocationKHR)},
    .rewrite = rewrite_broadcast,
};
