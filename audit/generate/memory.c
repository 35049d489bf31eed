/* Variables, workgroup memory and atomics. */
#include "audit/generate/generator.h"

void declare_private_variables(struct generator *g)
{
    for (uint32_t count = random_below(g, 3); count--;) {
        ir_id type = random_type(g);
        ir_id variable =
            ir_global_variable(g->b, SpvStorageClassPrivate, type, random_constant(g, type));

        VECTOR_PUSH(g->b->job, &g->variables, variable);
    }
}

static void declare_local_variable(struct generator *g)
{
    ir_id type = random_type(g);
    ir_id initializer = random_percent(g, 30) ? random_constant(g, type) : 0;
    ir_id variable = ir_variable(g->b, type, initializer);

    if (!initializer)
        ir_store(g->b, variable, pool_pick_to_store(g, type));
    VECTOR_PUSH(g->b->job, &g->variables, variable);
}

/* In one access chain, or in one for each index. */
static ir_id point_at_part(struct generator *g, ir_id pointer)
{
    struct ir_builder *b = g->b;
    ir_id type = ir_pointee(b, pointer), indices[8];
    uint32_t count = 0;

    while (ir_element_count(b, type) && random_percent(g, ir_scalar_of(b, type) ? 40 : 80)) {
        uint32_t member = random_below(g, ir_element_count(b, type));

        indices[count++] = ir_def(b->module, type)->op == IR_OP(TypeStruct)
                               ? ir_u32(b, member)
                               : pool_pick_index(g, ir_element_count(b, type));
        type = ir_element_type(b, type, member);
        if (random_percent(g, 20)) {
            pointer = ir_access(b, pointer, ir_list(indices, count));
            count = 0;
        }
    }
    return ir_access(b, pointer, ir_list(indices, count));
}

bool generate_access(struct generator *g)
{
    struct ir_builder *b = g->b;

    if (!g->variables.count || random_percent(g, 15)) {
        declare_local_variable(g);
        return true;
    }

    ir_id pointer = point_at_part(g, g->variables.items[random_below(g, g->variables.count)]);
    ir_id type = ir_pointee(b, pointer);
    if (random_percent(g, 50)) {
        ir_store(b, pointer, pool_pick_to_store(g, type));
    } else if (random_percent(g, 90)) {
        pool_add(g, value_stored(g, ir_load(b, pointer)));
    } else {
        ir_id copy = ir_variable(b, type, 0);

        ir_build(b, IR_OP(CopyMemory), 0, IR_LIST(copy, pointer));
        VECTOR_PUSH(b->job, &g->variables, copy);
    }
    return true;
}

/* --- Memory that invocations share --- */

static void barrier(struct ir_builder *b)
{
    ir_id scope = ir_u32(b, SpvScopeWorkgroup);

    ir_build(b, IR_OP(ControlBarrier), 0,
             IR_LIST(scope, scope,
                     ir_u32(b, SpvMemorySemanticsAcquireReleaseMask |
                                   SpvMemorySemanticsWorkgroupMemoryMask)));
}

static void store_shared(struct generator *g, ir_id pointer, ir_id value)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = ir_scalar_of(b, value);

    if (ir_is_integer(scalar) && ir_width(scalar) == 32 && ir_components(b, value) == 1 &&
        random_percent(g, 30)) {
        ir_id scope = ir_u32(b, SpvScopeWorkgroup);

        ir_build(b, IR_OP(AtomicStore), 0,
                 IR_LIST(pointer, scope, ir_u32(b, SpvMemorySemanticsMaskNone), value));
    } else {
        ir_store(b, pointer, value);
    }
}

/* Each invocation writes its own element and reads any. Afterwards it has its own to itself. */
bool generate_exchange(struct generator *g)
{
    struct ir_builder *b = g->b;
    uint32_t invocations = g->interface.invocations;

    if (g->interface.stage != IR_STAGE_COMPUTE || !g->flow.is_uniform)
        return false;

    ir_id type = random_plain_type(g);
    if (g->aggregate_types.count && random_percent(g, 25))
        type = g->aggregate_types.items[0];

    ir_id array = ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(type, ir_u32(b, invocations)));
    ir_id variable = ir_global_variable(b, SpvStorageClassWorkgroup, array, 0);
    ir_id own =
        ir_access(b, variable, IR_LIST(interface_built_in(g, SpvBuiltInLocalInvocationIndex)));

    store_shared(g, own, pool_pick_to_store(g, type));
    barrier(b);

    ir_id other = ir_access(b, variable, IR_LIST(pool_pick_index(g, invocations)));
    pool_add(g, value_stored(g, ir_load(b, point_at_part(g, other))));
    barrier(b);
    VECTOR_PUSH(b->job, &g->variables, own);
    return true;
}

/* Where invocations share the place, their order must not matter, and the result stays unused. */
bool generate_atomic(struct generator *g)
{
    static const ir_op ops[] = {IR_OP(AtomicIAdd),
                                IR_OP(AtomicISub),
                                IR_OP(AtomicSMin),
                                IR_OP(AtomicSMax),
                                IR_OP(AtomicUMin),
                                IR_OP(AtomicUMax),
                                IR_OP(AtomicAnd),
                                IR_OP(AtomicOr),
                                IR_OP(AtomicXor),
                                IR_OP(AtomicExchange),
                                IR_OP(AtomicCompareExchange)};
    struct ir_builder *b = g->b;
    ir_op op = RANDOM_OF(g, ops);

    if (g->interface.stage != IR_STAGE_COMPUTE)
        return false;

    bool is_own = op < IR_OP(AtomicIAdd) || random_percent(g, 50);
    ir_id type = ir_type(b, random_percent(g, 50) ? IR_U32 : IR_I32, 1);
    ir_id pointer = interface_output_pointer(g, type, is_own), value = pool_pick_exact(g, type).id;
    ir_id scope = ir_u32(b, SpvScopeDevice), relaxed = ir_u32(b, SpvMemorySemanticsMaskNone);
    ir_id result = op == IR_OP(AtomicCompareExchange)
                       ? ir_build(b, op, type,
                                  IR_LIST(pointer, scope, relaxed, relaxed, value,
                                          pool_pick_exact(g, type).id))
                       : ir_build(b, op, type, IR_LIST(pointer, scope, relaxed, value));

    if (is_own)
        pool_add(g, (struct value){result});
    return true;
}
