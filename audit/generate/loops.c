/* Loops. Compilers count their trips, in order to unroll them. */
#include "audit/generate/generator.h"

enum { TURN_LIMIT = 64, TRIP_LIMIT = 6 };

enum { LESS = 1, EQUAL = 2, GREATER = 4, SIGNED = 8 };

static const struct test {
    ir_op op;
    uint32_t holds_if;
} tests[] = {
    {IR_OP(ULessThan), LESS},
    {IR_OP(ULessThanEqual), LESS | EQUAL},
    {IR_OP(UGreaterThan), GREATER},
    {IR_OP(UGreaterThanEqual), GREATER | EQUAL},
    {IR_OP(SLessThan), SIGNED | LESS},
    {IR_OP(SLessThanEqual), SIGNED | LESS | EQUAL},
    {IR_OP(SGreaterThan), SIGNED | GREATER},
    {IR_OP(SGreaterThanEqual), SIGNED | GREATER | EQUAL},
    {IR_OP(IEqual), EQUAL},
    {IR_OP(INotEqual), LESS | GREATER},
};

struct counter {
    enum ir_scalar scalar;
    uint64_t start, step, bound;
    ir_op update;
    const struct test *test;
    bool is_tested_last;
    uint32_t trips;
};

static uint64_t next_count(const struct counter *counter, uint64_t x)
{
    switch (counter->update) {
    case IR_OP(IAdd):
        return (x + counter->step) & ir_all_bits(counter->scalar);
    case IR_OP(ISub):
        return (x - counter->step) & ir_all_bits(counter->scalar);
    case IR_OP(IMul):
        return x * counter->step & ir_all_bits(counter->scalar);
    case IR_OP(ShiftLeftLogical):
        return x << counter->step & ir_all_bits(counter->scalar);
    default:
        return x >> counter->step;
    }
}

static bool goes_on(const struct counter *counter, uint64_t x)
{
    uint32_t holds_if = counter->test->holds_if;
    uint64_t sign = holds_if & SIGNED ? UINT64_C(1) << (ir_width(counter->scalar) - 1) : 0;

    return holds_if & (x == counter->bound                    ? EQUAL
                       : (x ^ sign) < (counter->bound ^ sign) ? LESS
                                                              : GREATER);
}

static struct counter random_counter(struct generator *g, enum ir_scalar scalar)
{
    static const ir_op updates[] = {IR_OP(IAdd),
                                    IR_OP(IAdd),
                                    IR_OP(IAdd),
                                    IR_OP(ISub),
                                    IR_OP(IMul),
                                    IR_OP(ShiftLeftLogical),
                                    IR_OP(ShiftRightLogical)};
    struct counter counter = {scalar, .update = RANDOM_OF(g, updates)};

    counter.start = counter.bound = random_integer(g, scalar);
    counter.step = counter.update < IR_OP(ShiftRightLogical) && random_percent(g, 40)
                       ? random_integer(g, scalar)
                       : 1 + random_below(g, 3);
    counter.test = &RANDOM_OF(g, tests);
    counter.is_tested_last = random_percent(g, 30);
    for (uint32_t trips = random_below(g, TRIP_LIMIT); trips--;)
        counter.bound = next_count(&counter, counter.bound);
    counter.bound = (counter.bound + random_below(g, 3) - 1) & ir_all_bits(scalar);

    for (uint64_t x = counter.start;
         counter.trips <= TRIP_LIMIT &&
         ((counter.is_tested_last && !counter.trips) || goes_on(&counter, x));
         x = next_count(&counter, x))
        counter.trips++;
    return counter;
}

/* One that lets the loop end soon, and seldom at once. */
static struct counter choose_counter(struct generator *g, bool has_constant_bound)
{
    enum ir_scalar scalar = random_scalar(g, SCALARS_INTEGER);
    struct counter counter = {scalar ? scalar : IR_I32, 0, 1, 0, IR_OP(IAdd), tests, .trips = 3};

    while (has_constant_bound) {
        counter = random_counter(g, counter.scalar);
        if (counter.trips <= TRIP_LIMIT && (counter.trips > 1 || random_percent(g, 10)))
            break;
    }
    return counter;
}

/* Its second value and parent are filled in at the loop's end. */
static const struct ir_inst *header_phi(struct ir_builder *b, const struct ir_construct *loop,
                                        ir_id first)
{
    const struct ir_inst *header = ir_def(b->module, loop->header);
    ir_id parent = header->previous->parent;

    return ir_insert(b->module, ir_next(header), IR_OP(Phi), ir_def(b->module, first)->type, 0,
                     IR_LIST(first, parent, first, parent));
}

static void close_phi(struct ir_builder *b, const struct ir_inst *phi, ir_id next)
{
    ir_set_argument(b->module, phi, 2, next);
    ir_set_argument(b->module, phi, 3, ir_current_block(b));
}

/* The body, the start of the continuing part, and the phis' next values. Those can come from the
 * body only if nothing skips its end. */
static void generate_loop_body(struct generator *g, struct ir_construct *loop, struct ir_list types,
                               ir_id *next)
{
    struct scope scope = scope_open(g);

    generate_statements(g, 1 + flow_body_size(g));

    bool is_from_body = g->b->reachable && !loop->continuing_reached;
    if (!is_from_body) {
        scope_close(g, scope);
        ir_continuing(g->b, loop);
    }
    for (size_t i = 0; i < types.count; i++)
        next[i] = pool_pick_to_store(g, types.words[i]);
    scope_close(g, scope);
    if (is_from_body)
        ir_continuing(g->b, loop);
}

bool generate_loop(struct generator *g)
{
    struct ir_builder *b = g->b;
    bool has_constant_bound = random_percent(g, 50);
    struct counter counter = choose_counter(g, has_constant_bound);
    ir_id types[PHI_LIMIT], values[PHI_LIMIT] = {0};
    const struct ir_inst *phis[PHI_LIMIT] = {0};
    struct ir_construct loop;

    if (g->flow.depth >= DEPTH_LIMIT - 1 || g->flow.turns * counter.trips > TURN_LIMIT)
        return false;

    uint32_t count = flow_choose_phi_types(g, types);
    for (uint32_t i = 0; i < count; i++)
        values[i] = pool_pick_to_store(g, types[i]);

    ir_id type = ir_type(b, counter.scalar, 1);
    ir_id bound = has_constant_bound ? ir_constant_like(b, type, counter.bound)
                                     : pool_pick_masked(g, type, counter.trips);
    struct flow outer = flow_enter(g, has_constant_bound && random_percent(g, 50));
    g->flow.may_break = g->flow.may_continue = !g->flow.is_uniform;
    g->flow.turns *= MAX(counter.trips, 1);

    ir_loop(b, &loop);
    const struct ir_inst *index = header_phi(b, &loop, ir_constant_like(b, type, counter.start));
    pool_add(g, (struct value){index->result});
    for (uint32_t i = 0; i < count; i++) {
        phis[i] = header_phi(b, &loop, values[i]);
        pool_add(g, value_stored(g, phis[i]->result));
    }
    if (!counter.is_tested_last)
        ir_break_unless(b, ir_binary(b, counter.test->op, index->result, bound));
    generate_loop_body(g, &loop, ir_list(types, count), values);

    ir_id next = ir_with_bits(b, counter.update, index->result, counter.step);
    close_phi(b, index, next);
    for (uint32_t i = 0; i < count; i++) {
        close_phi(b, phis[i], values[i]);
        g->pool.items[g->pool.count - 1 - i].is_used = false;
    }
    ir_end_loop(b, &loop,
                counter.is_tested_last ? ir_not(b, ir_binary(b, counter.test->op, next, bound))
                                       : 0);
    g->flow = outer;
    return true;
}

/* More trips than 16 bits can count. The reference has to take each, so the body is short. */
bool generate_long_loop(struct generator *g)
{
    struct ir_builder *b = g->b;
    struct ir_construct loop;

    if (g->flow.depth || g->flow.turns > 1 || g->interface.invocations > 1)
        return false;

    ir_id first = pool_pick_exact(g, ir_type(b, IR_U32, 1)).id;
    ir_loop(b, &loop);
    const struct ir_inst *index = header_phi(b, &loop, ir_u32(b, 0));
    const struct ir_inst *sum = header_phi(b, &loop, first);

    ir_continuing(b, &loop);
    close_phi(b, sum, ir_add(b, ir_with_bits(b, IR_OP(IMul), sum->result, 3), index->result));
    close_phi(b, index, ir_with_bits(b, IR_OP(IAdd), index->result, 1));
    ir_end_loop(b, &loop,
                ir_with_bits(b, IR_OP(IEqual), index->result, UINT16_MAX + random_below(g, 1000)));
    pool_add(g, (struct value){sum->result});
    return true;
}
