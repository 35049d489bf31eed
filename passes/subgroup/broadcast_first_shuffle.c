/* Lavapipe 22.3 aborts when the operand of a broadcast from the first invocation was last computed
 * as a float. A bitcast does not avoid that. It also reads invocation 0 after that one has left
 * a loop, so broadcasts of every type are rewritten. */
#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum { BALLOT_WORDS = 4, BALLOT_BITS = 128 };

static ir_id first_active(struct ir_builder *b)
{
    ir_id scope = ir_u32(b, SpvScopeSubgroup), yes = ir_bool(b, true);
    ir_id active = ir_build(b, IR_OP(GroupNonUniformBallot), ir_type(b, IR_U32, BALLOT_WORDS),
                            IR_LIST(scope, yes));

    return ir_build(b, IR_OP(GroupNonUniformBallotFindLSB), ir_type(b, IR_U32, 1),
                    IR_LIST(scope, active));
}

/* SPV_KHR_shader_ballot has no instruction that searches a ballot. FindILsb gives all ones for an
 * empty word, which the or leaves as they are, so the unsigned minimum never picks that word. */
static ir_id first_active_by_extension(struct ir_builder *b)
{
    ir_id yes = ir_bool(b, true);
    ir_id active =
        ir_build(b, IR_OP(SubgroupBallotKHR), ir_type(b, IR_U32, BALLOT_WORDS), IR_LIST(yes));
    ir_id lowest = ir_unary(b, IR_GLSL(FindILsb), active);
    ir_id candidates = ir_or(b, lowest, ir_u32_vector(b, IR_LIST(0, 32, 64, 96)));
    ir_id first = ir_extract(b, candidates, 0);

    for (uint32_t i = 1; i < BALLOT_WORDS; i++)
        first = ir_binary(b, IR_GLSL(UMin), first, ir_extract(b, candidates, i));
    return first;
}

/* The condition always holds, and is there for its phi: lavapipe 22.3 goes on running a loop for
 * invocations that have left it, and overwrites all their values except phis. The branch stands in
 * a function of its own, so that none of the shader's blocks has to be split. */
static ir_id add_broadcast_function(struct ir_module *module, ir_id type, bool is_core)
{
    struct ir_builder builder = ir_builder_for(module), *b = &builder;
    ir_id value, function = ir_function(b, type, IR_LIST(type), &value);
    ir_id first = is_core ? first_active(b) : first_active_by_extension(b);

    struct ir_if exists = ir_if(b, ir_with_bits(b, IR_OP(ULessThan), first, BALLOT_BITS));
    ir_id read = is_core ? ir_build(b, IR_OP(GroupNonUniformShuffle), type,
                                    IR_LIST(ir_u32(b, SpvScopeSubgroup), value, first))
                         : ir_binary(b, IR_OP(SubgroupReadInvocationKHR), value, first);
    ir_end_if(b, &exists);
    ir_id result = ir_if_phi(b, &exists, read, ir_null(b, type));
    ir_return(b, result);
    ir_end_function(b);

    /* The function serves every caller, so it takes the strictest FPFastMathMode. */
    if (ir_is_float(ir_scalar_of(b, type)) &&
        ir_has_capability(module, SpvCapabilityFloatControls2)) {
        ir_decorate(module, read, SpvDecorationFPFastMathMode, IR_LIST(SpvFPFastMathModeMaskNone));
        ir_decorate(module, result, SpvDecorationFPFastMathMode,
                    IR_LIST(SpvFPFastMathModeMaskNone));
    }
    return function;
}

static ir_id rewrite_broadcast(struct pass_context *pass, const struct ir_inst *broadcast)
{
    struct ir_builder *b = pass->builder;

    /* The extension's form has no scope before the value. */
    bool is_core = broadcast->op == IR_OP(GroupNonUniformBroadcastFirst);
    ir_id value = ir_argument(b, broadcast, is_core ? 1 : 0);

    if (ir_scalar_of(b, broadcast->type) == IR_OTHER)
        return PASS_KEEP;
    if (is_core && !pass->device->has_subgroup_shuffle)
        return pass_refuse(pass, "the device has no subgroup shuffle");
    if (is_core)
        ir_add_capability(b->module, SpvCapabilityGroupNonUniformShuffle);

    struct map *functions_by_form = pass_state(pass, 2 * sizeof *functions_by_form);
    uintptr_t *function = &map_at(b->job, &functions_by_form[is_core], broadcast->type)->number;
    if (!*function)
        *function = add_broadcast_function(b->module, broadcast->type, is_core);
    return ir_call(b, (ir_id)*function, IR_LIST(value));
}

const struct pass pass_broadcast_first_shuffle = {
    .name = "broadcast-first-shuffle",
    .summary = "Broadcasts from the first active invocation with a ballot and a shuffle.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(GroupNonUniformBroadcastFirst), IR_OP(SubgroupFirstInvocationKHR)},
    .rewrite = rewrite_broadcast,
};
