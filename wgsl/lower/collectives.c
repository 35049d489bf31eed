/* The builtins that work with other invocations: atomics, barriers, derivatives and subgroups. */
#include "wgsl/lower/lowering.h"

#include "ir/preamble.h"

/* --- Atomics, which are all relaxed: WGSL #memory-semantics --- */

ir_id lower_atomic_scope(struct lowering *l, const struct place *place)
{
    return ir_u32(&l->b, place->memory->space == WGSL_SPACE_WORKGROUP ? SpvScopeWorkgroup
                                                                      : SpvScopeDevice);
}

/* An invocation that has discarded skips a write to storage. The result is then the first value
 * operand, so that a compare-exchange seems to succeed and a loop around it ends. */
static ir_id atomic(struct lowering *l, const struct operation *o, ir_id type, struct ir_list rest)
{
    struct ir_if guard = {0};

    if (o->call->overload->access & WGSL_WRITE && o->pointer->memory->space == WGSL_SPACE_STORAGE)
        guard = lower_begin_write(l);
    ir_id pointer = lower_pointer(l, o->pointer), scope = lower_atomic_scope(l, o->pointer);
    struct ir_list head = IR_LIST(pointer, scope, ir_u32(&l->b, SpvMemorySemanticsMaskNone));
    ir_id result = ir_build(&l->b, o->op, type, ir_join(l->ir, head, rest));

    lower_end_write(l, &guard);
    return result && guard.branch ? ir_if_phi(&l->b, &guard, result, o->operands[1]) : result;
}

ir_id lower_atomic(struct lowering *l, const struct operation *o)
{
    return atomic(l, o, o->type, ir_list(o->operands + 1, o->call->count - 1u));
}

ir_id lower_compare_exchange(struct lowering *l, const struct operation *o)
{
    struct ir_builder *b = &l->b;
    ir_id expected = o->operands[1], relaxed = ir_u32(b, SpvMemorySemanticsMaskNone);
    ir_id old =
        atomic(l, o, lower_type(l, o->pointer->type), IR_LIST(relaxed, o->operands[2], expected));

    return ir_build(b, IR_OP(CompositeConstruct), o->type,
                    IR_LIST(old, ir_binary(b, IR_OP(IEqual), old, expected)));
}

/* --- Barriers --- */

/* WGSL #sync-builtin-functions. */
static void barrier(struct lowering *l, uint32_t memory)
{
    ir_id scope = ir_u32(&l->b, SpvScopeWorkgroup);
    ir_id semantics = ir_u32(&l->b, SpvMemorySemanticsAcquireReleaseMask | memory);

    l->barriers |= memory;
    ir_build(&l->b, IR_OP(ControlBarrier), 0, IR_LIST(scope, scope, semantics));
}

ir_id lower_barrier(struct lowering *l, const struct operation *o)
{
    barrier(l, o->call->overload->memory_semantics);
    return 0;
}

/* Between two barriers nothing writes, so even an atomic is read with a plain load. WGSL
 * #workgroupUniformLoad-builtin. */
ir_id lower_uniform_load(struct lowering *l, const struct operation *o)
{
    barrier(l, SpvMemorySemanticsWorkgroupMemoryMask);
    ir_id value = lower_load(l, o->pointer);
    barrier(l, SpvMemorySemanticsWorkgroupMemoryMask);
    return value;
}

/* --- Derivatives --- */

ir_id lower_derivative(struct lowering *l, const struct operation *o)
{
    if (o->op >= IR_OP(DPdxFine))
        ir_add_capability(l->ir, SpvCapabilityDerivativeControl);
    return ir_unary(&l->b, o->op, o->operands[0]);
}

/* --- Subgroups and quads --- */

/* VUID-RuntimeSpirv-None-06343. */
void lower_require_subgroups(struct lowering *l, enum ir_feature feature)
{
    lower_require(l, feature, "this use of subgroups");
    if (l->stage & ~l->target->subgroup_stages)
        wgsl_fail(&l->reporter, l->span,
                  "this use of subgroups needs the %s stage in Vulkan's subgroupSupportedStages%s",
                  ir_stage_name(l->stage),
                  l->stage == IR_STAGE_FRAGMENT ? " (VK_SHADER_STAGE_FRAGMENT_BIT)" : "");
}

static enum ir_feature subgroup_feature(ir_op op)
{
    switch (op) {
    case IR_OP(GroupNonUniformElect):
        return IR_FEATURE_SUBGROUP_BASIC;
    case IR_OP(GroupNonUniformAll):
    case IR_OP(GroupNonUniformAny):
        return IR_FEATURE_SUBGROUP_VOTE;
    case IR_OP(GroupNonUniformBallot):
    case IR_OP(GroupNonUniformBroadcast):
    case IR_OP(GroupNonUniformBroadcastFirst):
        return IR_FEATURE_SUBGROUP_BALLOT;
    case IR_OP(GroupNonUniformShuffle):
    case IR_OP(GroupNonUniformShuffleXor):
        return IR_FEATURE_SUBGROUP_SHUFFLE;
    case IR_OP(GroupNonUniformShuffleUp):
    case IR_OP(GroupNonUniformShuffleDown):
        return IR_FEATURE_SUBGROUP_SHUFFLE_RELATIVE;
    case IR_OP(GroupNonUniformQuadBroadcast):
    case IR_OP(GroupNonUniformQuadSwap):
        return IR_FEATURE_SUBGROUP_QUAD;
    default:
        return IR_FEATURE_SUBGROUP_ARITHMETIC;
    }
}

ir_id lower_subgroup(struct lowering *l, const struct operation *o)
{
    const struct wgsl_overload *row = o->call->overload;
    uint32_t base = l->words.count;

    lower_require_subgroups(l, subgroup_feature(o->op));
    if (o->call->type->scalar == WGSL_F16)
        lower_require(l, IR_FEATURE_SUBGROUP_EXTENDED_TYPES, "a subgroup operation on f16");

    lower_push_word(l, ir_u32(&l->b, SpvScopeSubgroup));
    if (row->lowering == WGSL_LOWER_SUBGROUP_ARITHMETIC)
        lower_push_word(l, row->group_operation);
    if (o->call->count)
        lower_push_word(l, o->operands[0]);
    if (o->call->count > 1)
        lower_push_word(l, lower_unsigned(l, o->operands[1]));
    if (row->lowering == WGSL_LOWER_QUAD_SWAP)
        lower_push_word(l, ir_u32(&l->b, row->quad_direction));
    return ir_build(&l->b, o->op, o->type, lower_pop_words(l, base));
}
