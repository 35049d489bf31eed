/* Random constants: mostly those that a compiler has a special case for. */
#include "audit/generate/generator.h"
#include "base/float_bits.h"

static uint64_t fresh_integer(struct generator *g, unsigned width)
{
    static const uint8_t boundaries[] = {1, 2, 3, 4, 5, 7, 8, 8, 15, 16, 16, 23, 24, 31, 32, 63};
    unsigned boundary = RANDOM_OF(g, boundaries);
    uint64_t bit = UINT64_C(1) << (random_percent(g, 20) ? width - 1 : boundary % width);

    switch (random_below(g, 10)) {
    case 0:
        return bit;
    case 1:
        return bit - 1;
    case 2:
        return -bit;
    case 3:
        return boundary;
    case 4:
        return ~(uint64_t)random_below(g, 2);
    case 5:
        return random_percent(g, 50) ? random_bits(g) : 0xff * bit;
    case 6:
        return (uint64_t)random_below(g, 41) - 20;
    default:
        return random_below(g, 3);
    }
}

/* Many patterns want one constant twice, or with its neighbour or its complement. */
uint64_t random_integer(struct generator *g, enum ir_scalar scalar)
{
    uint64_t *recent = &RANDOM_OF(g, g->recent_constants);
    const uint64_t relatives[] = {*recent,     *recent,  *recent + 1,
                                  *recent - 1, ~*recent, ir_width(scalar) - *recent};

    if (*recent && random_percent(g, 30))
        return RANDOM_OF(g, relatives) & ir_all_bits(scalar);
    *recent = fresh_integer(g, ir_width(scalar));
    return *recent & ir_all_bits(scalar);
}

static double random_number(struct generator *g)
{
    static const double numbers[] = {0,   0,    0, 1, 1,   1,    -1,  -1,   0.5, 0.5,  2, 2,
                                     -.5, 0.25, 3, 4, 1.5, -2.5, 127, -128, 255, 1024, -2};

    return random_percent(g, 80) ? RANDOM_OF(g, numbers) : (random_below(g, 257) - 128.0) / 16;
}

ir_id random_constant_within(struct generator *g, ir_id type, uint64_t mask, struct range range)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = ir_scalar_of(b, type);
    uint32_t count = ir_element_count(b, type);
    bool is_splat = scalar && count && random_percent(g, 50);
    ir_id parts[IR_COMPONENT_LIMIT] = {0};

    if (range.low <= 0 && range.high >= 0 && random_percent(g, scalar ? 1 : 20))
        return ir_null(b, type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i && is_splat
                       ? parts[0]
                       : random_constant_within(g, ir_element_type(b, type, i), mask, range);
    if (count)
        return ir_intern(b, IR_OP(ConstantComposite), type, ir_list(parts, count));
    if (scalar == IR_BOOL)
        return ir_bool(b, random_percent(g, 50));
    if (ir_is_integer(scalar))
        return ir_constant(b, scalar, random_integer(g, scalar) & mask);

    double number = random_number(g);
    return ir_constant(b, scalar,
                       float_to_bits(MIN(MAX(number, range.low), range.high), ir_width(scalar)));
}

ir_id random_constant(struct generator *g, ir_id type)
{
    return random_constant_within(g, type, UINT64_MAX, (struct range){-1024, 1024});
}
