/* Ifs and switches. */
#include "audit/generate/generator.h"

bool generate_if(struct generator *g)
{
    struct ir_builder *b = g->b;
    ir_id types[PHI_LIMIT], if_true[PHI_LIMIT] = {0}, if_false[PHI_LIMIT] = {0};

    if (g->flow.depth == DEPTH_LIMIT)
        return false;

    uint32_t count = flow_choose_phi_types(g, types);
    bool has_else = random_percent(g, 60);
    for (uint32_t i = 0; i < count && !has_else; i++)
        if_false[i] = pool_pick_to_store(g, types[i]);

    struct ir_if construct = ir_if(b, pool_pick_condition(g));
    struct flow outer = flow_enter(g, false);
    flow_arm(g, ir_list(types, count), if_true, 10);
    if (has_else) {
        ir_else(b, &construct);
        flow_arm(g, ir_list(types, count), if_false, 10);
    }
    ir_end_if(b, &construct);
    g->flow = outer;
    for (uint32_t i = 0; i < count && b->reachable; i++)
        pool_add(g, value_stored(g, ir_if_phi(b, &construct, if_true[i], if_false[i])));
    return true;
}

bool generate_exit(struct generator *g)
{
    if (g->flow.depth == DEPTH_LIMIT)
        return false;

    struct ir_if construct = ir_if(g->b, pool_pick_condition(g));
    struct flow outer = flow_enter(g, false);

    flow_arm(g, IR_NONE, NULL, 100);
    ir_end_if(g->b, &construct);
    g->flow = outer;
    return true;
}

/* Each case adds to a variable, and may fall into the next. */
bool generate_switch(struct generator *g)
{
    struct ir_builder *b = g->b;
    struct ir_construct construct;

    if (g->flow.depth >= DEPTH_LIMIT - 1)
        return false;

    ir_id word = ir_type(b, IR_U32, 1), way = ir_variable(b, word, 0);
    uint32_t first = random_percent(g, 30) ? (uint32_t)random_integer(g, IR_U32) - 2 : 0;
    uint32_t count = 1 + random_below(g, 4), literal = first + random_below(g, 2);
    bool has_default = random_percent(g, 60);
    ir_id selector =
        random_percent(g, 70) ? pool_pick_masked(g, word, 7) : pool_pick_exact(g, word).id;

    ir_store(b, way, ir_u32(b, 0));
    ir_switch(b, &construct, first ? ir_with_bits(b, IR_OP(IAdd), selector, first) : selector);

    struct flow outer = flow_enter(g, false);
    g->flow.may_break = true;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t literals[] = {literal, literal + 1};
        uint32_t literal_count = 1 + random_percent(g, 30);
        bool is_default = has_default && i + 1 == count;
        bool falls_in = i && !is_default && b->reachable && random_percent(g, 30);
        ir_id label;

        ir_case(b, &construct, ir_list(literals, is_default ? 0 : literal_count), is_default);
        label = ir_current_block(b);
        if (falls_in)
            ir_set_argument(b->module, ir_def(b->module, label)->previous, 0, label);
        literal += literal_count + random_below(g, 2);
        ir_store(b, way, ir_with_bits(b, IR_OP(IAdd), ir_load(b, way), 1u << i));
        flow_arm(g, IR_NONE, NULL, 10);
    }
    ir_end_switch(b, &construct);
    g->flow = outer;
    if (b->reachable)
        pool_add(g, (struct value){ir_load(b, way)});
    return true;
}

/* Each `else` nests once more, so a long chain is deeper than some compilers' stacks. */
bool generate_else_ifs(struct generator *g)
{
    struct ir_builder *b = g->b;

    if (g->flow.depth)
        return false;

    uint32_t count = 2 + random_below(g, random_percent(g, 80) ? 6 : 126);
    struct ir_if *chain = JOB_NEW_ARRAY(b->job, struct ir_if, count);
    ir_id word = ir_type(b, IR_U32, 1), way = ir_variable(b, word, ir_u32(b, 0));
    ir_id selector = pool_pick_index(g, count + 1);

    for (uint32_t i = 0; i < count; i++) {
        chain[i] = ir_if(b, ir_with_bits(b, IR_OP(IEqual), selector, i));
        ir_store(b, way, ir_u32(b, (uint32_t)random_integer(g, IR_U32)));
        if (random_below(g, count) < 2) {
            struct flow outer = flow_enter(g, false);

            flow_arm(g, IR_NONE, NULL, 10);
            g->flow = outer;
        }
        ir_else(b, &chain[i]);
    }
    while (count--)
        ir_end_if(b, &chain[count]);
    pool_add(g, (struct value){ir_load(b, way)});
    return true;
}
