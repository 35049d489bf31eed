/* What selections and loops share, and the ways out of them. */
#include "audit/generate/generator.h"

struct flow flow_enter(struct generator *g, bool stays_uniform)
{
    struct flow outer = g->flow;

    g->flow.depth++;
    g->flow.is_uniform &= stays_uniform;
    return outer;
}

uint32_t flow_body_size(struct generator *g)
{
    return random_below(g, g->flow.depth > 2 ? 3 : 6);
}

/* Ends the block, unless there is no way out to take. */
static void leave(struct generator *g)
{
    struct ir_builder *b = g->b;
    const struct flow *flow = &g->flow;
    uint32_t way = random_below(g, 8);

    if (!b->reachable)
        return;
    if (way < 3 && flow->may_break) {
        ir_break(b);
    } else if (way < 6 && flow->may_continue) {
        ir_continue(b);
    } else if (way == 6 && flow->may_kill) {
        ir_terminate(b, IR_OP(Kill), IR_NONE);
    } else if (way == 7 && g->interface.stage == IR_STAGE_FRAGMENT &&
               ir_target_has(&g->target->target, IR_FEATURE_DEMOTE) && random_percent(g, 50)) {
        ir_declare_feature(b->module, IR_FEATURE_DEMOTE);
        ir_build(b, IR_OP(DemoteToHelperInvocation), 0, IR_NONE);
    } else if (flow->may_return) {
        const struct ir_inst *type = ir_def(b->module, ir_function_of(b->module, b->cursor)->type);

        if (type->op == IR_OP(TypeVoid))
            interface_output_checksum(g);
        ir_return(b, type->op == IR_OP(TypeVoid) ? 0 : pool_pick_to_store(g, type->result));
    }
}

void flow_arm(struct generator *g, struct ir_list types, ir_id *values, uint32_t exit_percent)
{
    struct scope scope = scope_open(g);

    generate_statements(g, flow_body_size(g));
    for (size_t i = 0; i < types.count && g->b->reachable; i++)
        values[i] = pool_pick_to_store(g, types.words[i]);
    scope_close(g, scope);
    if (random_percent(g, exit_percent)) {
        leave(g);
        scope_close(g, scope);
    }
}

uint32_t flow_choose_phi_types(struct generator *g, ir_id types[PHI_LIMIT])
{
    uint32_t count = random_below(g, PHI_LIMIT + 1);

    for (uint32_t i = 0; i < count; i++)
        types[i] = random_type(g);
    return count;
}
