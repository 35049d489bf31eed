/* The values that dominate the cursor, and the choice of an operand among them. */
#include "audit/generate/generator.h"

#include <math.h>

int greatest_magnitude(enum ir_scalar scalar)
{
    return scalar == IR_F16 ? 15 : 120;
}

int stored_magnitude(enum ir_scalar scalar)
{
    return scalar == IR_F16 ? 11 : 24;
}

struct value value_stored(const struct generator *g, ir_id id)
{
    enum ir_scalar scalar = ir_scalar_of(g->b, id);

    return ir_is_float(scalar) ? (struct value){id, stored_magnitude(scalar), true}
                               : (struct value){id};
}

void pool_add(struct generator *g, struct value value)
{
    value.is_used = false;
    VECTOR_PUSH(g->b->job, &g->pool, value);
}

/* --- Picking --- */

/* With `type` 0, any scalar or vector. It prefers the latest, and those that are still unused,
 * which makes chains of instructions. */
static struct value *find(struct generator *g, ir_id type, bool must_be_exact)
{
    struct value *found = NULL;
    uint32_t total = 0;

    for (uint32_t i = 0; i < g->pool.count; i++) {
        struct value *value = &g->pool.items[i];
        uint32_t age = g->pool.count - 1 - i, weight = 1 + (age < 6 ? 32u >> age : 0);
        bool fits = type ? ir_def(g->b->module, value->id)->type == type
                         : ir_scalar_of(g->b, value->id) != IR_OTHER;

        weight *= value->is_used ? 1 : 8;
        if (fits && !(must_be_exact && value->is_inexact) &&
            random_below(g, total += weight) < weight)
            found = value;
    }
    return found;
}

static bool wants_constant(struct generator *g)
{
    return random_percent(g, g->features.constant_percent);
}

static struct value pick_computed(struct generator *g, ir_id type, bool must_be_exact)
{
    bool wants_input = g->interface.input_count < g->features.input_limit && random_percent(g, 30);
    struct value *found =
        !wants_input && random_percent(g, 90) ? find(g, type, must_be_exact) : NULL;

    if (!found && !wants_input)
        found = find(g, 0, must_be_exact);
    if (found) {
        found->is_used = true;
        return value_convert(g, *found, type);
    }

    struct value input = interface_input(g, type);
    pool_add(g, input);
    g->pool.items[g->pool.count - 1].is_used = true;
    return input;
}

static struct value pick_plain(struct generator *g, ir_id type, bool must_be_exact)
{
    return wants_constant(g) ? (struct value){random_constant(g, type), 10}
                             : pick_computed(g, type, must_be_exact);
}

struct value pool_pick(struct generator *g, ir_id type)
{
    return pick_plain(g, type, false);
}

struct value pool_pick_exact(struct generator *g, ir_id type)
{
    return pick_plain(g, type, true);
}

struct value pool_pick_up_to(struct generator *g, ir_id type, int magnitude)
{
    double size = ldexp(1, MIN(magnitude, 10));

    if (wants_constant(g))
        return (struct value){
            random_constant_within(g, type, UINT64_MAX, (struct range){-size, size}),
            MIN(magnitude, 10)};
    return value_limit(g, pick_computed(g, type, false), magnitude);
}

struct value pool_pick_within(struct generator *g, ir_id type, struct range range)
{
    struct value value = {.magnitude = 0};

    if (!wants_constant(g))
        return value_confine(g, pick_computed(g, type, false), range);
    value.id = random_constant_within(g, type, UINT64_MAX, range);
    while (ldexp(1, value.magnitude) < MAX(-range.low, range.high))
        value.magnitude++;
    return value;
}

ir_id pool_pick_to_store(struct generator *g, ir_id type)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = ir_scalar_of(b, type);
    uint32_t count = ir_element_count(b, type);
    ir_id parts[IR_COMPONENT_LIMIT] = {0};

    if (ir_is_float(scalar))
        return pool_pick_up_to(g, type, stored_magnitude(scalar)).id;
    if (scalar)
        return pool_pick_exact(g, type).id;

    struct value *found = random_percent(g, 70) ? find(g, type, false) : NULL;
    if (found) {
        found->is_used = true;
        return found->id;
    }
    if (random_percent(g, 40))
        return random_constant(g, type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = pool_pick_to_store(g, ir_element_type(b, type, i));
    return ir_build(b, IR_OP(CompositeConstruct), type, ir_list(parts, count));
}

ir_id pool_pick_masked(struct generator *g, ir_id type, uint64_t mask)
{
    if (wants_constant(g) || random_percent(g, 20))
        return random_constant_within(g, type, mask, (struct range){0});
    return ir_with_bits(g->b, IR_OP(BitwiseAnd), pick_computed(g, type, true).id,
                        mask & ir_all_bits(ir_scalar_of(g->b, type)));
}

ir_id pool_pick_index(struct generator *g, uint32_t end)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = random_percent(g, 30) ? random_scalar(g, SCALARS_INTEGER) : IR_OTHER;
    ir_id type = ir_type(b, scalar ? ir_integer(ir_width(scalar), false) : IR_U32, 1);

    if (wants_constant(g))
        return ir_constant_like(b, type, random_below(g, end));

    ir_id x = pick_computed(g, type, true).id;
    if (random_percent(g, 20))
        return ir_with_bits(b, IR_GLSL(UMin), x, end - 1);
    return end & (end - 1) ? ir_with_bits(b, IR_OP(UMod), x, end)
                           : ir_with_bits(b, IR_OP(BitwiseAnd), x, end - 1);
}

ir_id pool_pick_condition(struct generator *g)
{
    ir_id type = ir_type(g->b, IR_BOOL, 1);

    if (random_percent(g, 70))
        generate_comparison(g);
    return random_percent(g, 3) ? random_constant(g, type) : pick_computed(g, type, true).id;
}

/* --- Scopes --- */

struct scope scope_open(const struct generator *g)
{
    return (struct scope){g->pool.count, g->variables.count};
}

void scope_close(struct generator *g, struct scope scope)
{
    for (uint32_t i = scope.variables; i < g->variables.count && g->b->reachable; i++)
        interface_output(g, value_stored(g, ir_load(g->b, g->variables.items[i])));
    for (uint32_t i = scope.values; i < g->pool.count && g->b->reachable; i++) {
        if (!g->pool.items[i].is_used || random_percent(g, 4))
            interface_output(g, g->pool.items[i]);
    }
    g->pool.count = scope.values;
    g->variables.count = scope.variables;
}
