/* Random types. */
#include "audit/generate/generator.h"

SpvCapability generate_capability_of(enum ir_scalar scalar)
{
    switch (ir_width(scalar)) {
    case 8:
        return SpvCapabilityInt8;
    case 16:
        return ir_is_float(scalar) ? SpvCapabilityFloat16 : SpvCapabilityInt16;
    case 64:
        return ir_is_float(scalar) ? SpvCapabilityFloat64 : SpvCapabilityInt64;
    default:
        return SpvCapabilityShader;
    }
}

enum ir_scalar random_scalar(struct generator *g, uint32_t mask)
{
    enum ir_scalar chosen = IR_OTHER;
    uint32_t total = 0;

    for (enum ir_scalar scalar = IR_BOOL; scalar <= IR_F64; scalar++) {
        uint32_t weight = scalar == IR_BOOL ? 1 : 4;

        if ((g->features.scalars & mask) >> scalar & 1 && random_below(g, total += weight) < weight)
            chosen = scalar;
    }
    return chosen;
}

uint32_t random_components(struct generator *g)
{
    return random_percent(g, g->features.vector_percent) ? 2 + random_below(g, 3) : 1;
}

ir_id random_plain_type(struct generator *g)
{
    enum ir_scalar scalar = random_scalar(g, SCALARS_ALL);

    return ir_type(g->b, scalar, random_components(g));
}

ir_id random_type(struct generator *g)
{
    const ir_id_list *aggregates = &g->aggregate_types;

    if (aggregates->count && random_percent(g, 40))
        return aggregates->items[random_below(g, aggregates->count)];
    return random_plain_type(g);
}

ir_id matrix_type(struct ir_builder *b, enum ir_scalar scalar, uint32_t rows, uint32_t columns)
{
    return ir_intern(b, IR_OP(TypeMatrix), 0, IR_LIST(ir_type(b, scalar, rows), columns));
}

static ir_id random_aggregate_type(struct generator *g)
{
    enum ir_scalar scalar = random_scalar(g, SCALARS_FLOAT);
    uint32_t count = 1 + random_below(g, 4), kind = random_below(g, 5);
    ir_id members[4] = {0};

    if (!kind && scalar)
        return matrix_type(g->b, scalar, 2 + random_below(g, 3), MAX(count, 2));
    for (uint32_t i = 0; i < count; i++)
        members[i] = random_type(g);
    if (kind < 3)
        return ir_intern(g->b, IR_OP(TypeArray), 0, IR_LIST(members[0], ir_u32(g->b, count)));
    return ir_intern(g->b, IR_OP(TypeStruct), 0, ir_list(members, MIN(count, 3)));
}

/* The second may hold the first. */
void choose_aggregate_types(struct generator *g)
{
    for (uint32_t count = random_below(g, 3); count--;) {
        ir_id type = random_aggregate_type(g);

        VECTOR_PUSH(g->b->job, &g->aggregate_types, type);
    }
}
