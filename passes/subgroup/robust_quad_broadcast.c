/* Crimson Desert's compute shaders read invocations of their quad that are inactive, and rely on
 * the 0 that NVIDIA's hardware gives. Other stages stay as they are, as in vkd3d-proton: a ballot
 * need not count a fragment shader's helper invocations, whose values are good. */
#include "ir/analysis/reach.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum { BALLOT_WORDS = 4, QUAD_SIZE = 4 };

struct quad {
    ir_id active; /* the subgroup's ballot */
    ir_id first;  /* the quad's first invocation in the subgroup */
};

/* The invocations below this one are counted in a full ballot. Reading SubgroupLocalInvocationId
 * would need one variable for all the entry points that share the function. */
static struct quad find_quad(struct ir_builder *b)
{
    ir_id scope = ir_u32(b, SpvScopeSubgroup), ballot_type = ir_type(b, IR_U32, BALLOT_WORDS);
    ir_id all = ir_constant_like(b, ballot_type, UINT32_MAX);
    ir_id own = ir_build(b, IR_OP(GroupNonUniformBallotBitCount), ir_type(b, IR_U32, 1),
                         IR_LIST(scope, SpvGroupOperationExclusiveScan, all));
    ir_id first = ir_with_bits(b, IR_OP(BitwiseAnd), own, ~(uint32_t)(QUAD_SIZE - 1));

    ir_add_capability(b->module, SpvCapabilityGroupNonUniformBallot);
    return (struct quad){
        ir_build(b, IR_OP(GroupNonUniformBallot), ballot_type, IR_LIST(scope, ir_bool(b, true))),
        first};
}

static ir_id is_active(struct ir_builder *b, struct quad quad, ir_id index)
{
    ir_id invocation = index ? ir_add(b, quad.first, ir_convert(b, IR_U32, index)) : quad.first;
    ir_id scope = ir_u32(b, SpvScopeSubgroup);

    return ir_build(b, IR_OP(GroupNonUniformBallotBitExtract), ir_type(b, IR_BOOL, 1),
                    IR_LIST(scope, quad.active, invocation));
}

/* A coarse derivative is the difference from the quad's first invocation to its neighbour. */
static ir_id reads_active_invocations(struct ir_builder *b, const struct ir_inst *inst)
{
    struct quad quad = find_quad(b);

    if (inst->op == IR_OP(GroupNonUniformQuadBroadcast))
        return is_active(b, quad, inst->arguments[2]);
    ir_id neighbour = is_active(b, quad, ir_u32(b, inst->op == IR_OP(DPdxCoarse) ? 1 : 2));
    return ir_and(b, neighbour, is_active(b, quad, 0));
}

static ir_id rewrite_read(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    uint32_t stages = ir_reach_of(b->module, inst).stages;

    if (!(stages & IR_STAGE_COMPUTE) || pass_operand_scalar(pass, inst) == IR_OTHER)
        return PASS_KEEP;
    if (stages != IR_STAGE_COMPUTE)
        return pass_refuse(pass, "another stage shares the function");
    if (b->module->version < IR_VERSION(1, 3) || !pass->device->has_subgroup_ballot)
        return pass_refuse(pass, "the device or the version of SPIR-V has no subgroup ballot");

    ir_id value = ir_build(b, inst->op, inst->type, ir_arguments_from(inst, 0));
    ir_id zero = ir_constant_like(b, inst->type, 0);
    return ir_select(b, reads_active_invocations(b, inst), value, zero);
}

const struct pass pass_robust_quad_broadcast = {
    .name = "robust-quad-broadcast",
    .summary = "Gives 0 where a compute shader's quad broadcast or coarse derivative reads an "
               "inactive invocation.",
    .class = PASS_DEFINING,
    .not_in_safe = true,
    .triggers = {IR_OP(GroupNonUniformQuadBroadcast), IR_OP(DPdxCoarse), IR_OP(DPdyCoarse)},
    .rewrite = rewrite_read,
};
