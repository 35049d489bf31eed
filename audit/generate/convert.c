/* Clamps and conversions, which keep each value within its type. */
#include "audit/generate/generator.h"

#include <math.h>

/* Compilers know each of these forms. */
static ir_id clamp(struct generator *g, ir_id x, struct range range)
{
    struct ir_builder *b = g->b;
    ir_id low = ir_number_like(b, x, range.low), high = ir_number_like(b, x, range.high);

    switch (random_below(g, 5)) {
    case 0:
        return ir_binary(b, IR_GLSL(FMin), ir_binary(b, IR_GLSL(FMax), x, low), high);
    case 1:
        return ir_binary(b, IR_GLSL(FMax), ir_binary(b, IR_GLSL(FMin), x, high), low);
    case 2:
        return ir_ternary(b, IR_GLSL(NClamp), x, low, high);
    default:
        return ir_ternary(b, IR_GLSL(FClamp), x, low, high);
    }
}

struct value value_confine(struct generator *g, struct value value, struct range range)
{
    double size = ldexp(1, value.magnitude);
    bool may_be_less = range.low > -size, may_be_greater = range.high < size;

    if (range.low >= 0 && random_percent(g, 50)) {
        value.id = ir_unary(g->b, IR_GLSL(FAbs), value.id);
        may_be_less = range.low > 0;
    }
    if (may_be_less && may_be_greater)
        value.id = clamp(g, value.id, range);
    else if (may_be_less)
        value.id = ir_with_number(g->b, IR_GLSL(FMax), value.id, range.low);
    else if (may_be_greater)
        value.id = ir_with_number(g->b, IR_GLSL(FMin), value.id, range.high);
    while (value.magnitude && ldexp(1, value.magnitude - 1) >= MAX(-range.low, range.high))
        value.magnitude--;
    return value;
}

/* It leaves room, so that the next instruction needs no clamp again. */
struct value value_limit(struct generator *g, struct value value, int magnitude)
{
    double size = ldexp(1, MIN(magnitude, 12));

    if (!ir_is_float(ir_scalar_of(g->b, value.id)) || value.magnitude <= magnitude)
        return value;
    return value_confine(g, value, (struct range){-size, size});
}

/* Any instruction may read an integer as signed or as unsigned. */
static enum ir_scalar with_any_sign(struct generator *g, enum ir_scalar scalar)
{
    return ir_integer(ir_width(scalar), ir_is_signed(scalar) != random_percent(g, 30));
}

static struct value float_to_integer(struct generator *g, struct value value, enum ir_scalar to)
{
    enum ir_scalar first = with_any_sign(g, to);
    int bits = MIN((int)ir_width(to) - ir_is_signed(first),
                   greatest_magnitude(ir_scalar_of(g->b, value.id)));
    double end = ldexp(1, bits);

    /* Every float type holds a number of eight digits. */
    struct range range = {ir_is_signed(first) ? -end : 0, end - ldexp(1, MAX(bits - 8, 0))};
    value = value_confine(g, value, range);
    return (struct value){ir_bitcast(g->b, to, ir_convert(g->b, first, value.id)),
                          .is_inexact = value.is_inexact};
}

static struct value integer_to_float(struct generator *g, struct value value, enum ir_scalar to)
{
    enum ir_scalar from = with_any_sign(g, ir_scalar_of(g->b, value.id));
    ir_id x = ir_bitcast(g->b, from, value.id);
    int bits = (int)ir_width(from), kept = stored_magnitude(to);

    if (bits > greatest_magnitude(to) || (bits > kept && random_percent(g, 20))) {
        x = random_percent(g, 50)
                ? ir_with_bits(g->b, IR_OP(BitwiseAnd), x, (UINT64_C(1) << kept) - 1)
                : ir_with_bits(g->b,
                               ir_is_signed(from) ? IR_OP(ShiftRightArithmetic)
                                                  : IR_OP(ShiftRightLogical),
                               x, (uint64_t)(bits - kept));
        bits = kept;
    }
    return (struct value){ir_convert(g->b, to, x), bits, value.is_inexact || bits > kept};
}

static struct value convert_scalar(struct generator *g, struct value value, enum ir_scalar to)
{
    enum ir_scalar from = ir_scalar_of(g->b, value.id);

    if (ir_is_float(from) && ir_is_integer(to))
        return float_to_integer(g, value, to);
    if (ir_is_integer(from) && ir_is_float(to))
        return integer_to_float(g, value, to);
    if (ir_is_integer(from) && ir_is_integer(to) && from != to)
        value.id = ir_bitcast(g->b, with_any_sign(g, from), value.id);
    if (ir_is_float(to))
        value = value_limit(g, value, greatest_magnitude(to));
    return (struct value){ir_convert(g->b, to, value.id), ir_is_float(to) ? value.magnitude : 0,
                          value.is_inexact || (ir_is_float(to) && to < from)};
}

static ir_id resize(struct generator *g, ir_id x, uint32_t wanted)
{
    struct ir_builder *b = g->b;
    uint32_t have = ir_components(b, x), arguments[2 + IR_COMPONENT_LIMIT] = {x, x};

    if (have == wanted || have == 1)
        return have == wanted ? x : ir_splat(b, x, wanted);
    for (uint32_t i = 0; i < wanted; i++)
        arguments[2 + i] = random_below(g, have);
    if (wanted == 1)
        return ir_extract(b, x, arguments[2]);
    return ir_build(b, IR_OP(VectorShuffle), ir_type(b, ir_scalar_of(b, x), wanted),
                    ir_list(arguments, 2 + wanted));
}

struct value value_convert(struct generator *g, struct value value, ir_id type)
{
    value.id = resize(g, value.id, ir_components(g->b, type));
    return convert_scalar(g, value, ir_scalar_of(g->b, type));
}
