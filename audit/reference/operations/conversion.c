/* Conversions and bitcasts. */
#include "audit/reference/machine/cells.h"
#include "audit/reference/operations/operation.h"

enum { UNSIGNED, SIGNED };

static struct scalar float_to_integer(const struct component *c)
{
    unsigned width = step_result_width(c->step), is_signed = c->step->operation->mode;
    struct real x = component_real(c, 0), whole = real_map(trunc, x);
    double end = ldexp(1, (int)(width - is_signed));

    /* Drivers disagree on whether an unsigned result can come from between -1 and 0. */
    if (!real_is_known(whole) || whole.high >= end || (is_signed ? whole.low < -end : x.low < 0))
        return scalar_unknown();
    return scalar_of_bits(
        is_signed ? bits_between((uint64_t)(int64_t)whole.low, (uint64_t)(int64_t)whole.high)
                  : bits_between((uint64_t)whole.low, (uint64_t)whole.high),
        width);
}

static struct scalar integer_to_float(const struct component *c)
{
    unsigned width = step_width(c->step, 0);
    uint64_t sign = c->step->operation->mode == SIGNED ? UINT64_C(1) << (width - 1) : 0;
    struct bits bits = component_bits(c, 0);
    uint64_t least = bits.value | (bits.unknown & sign),
             greatest = bits.value | (bits.unknown & ~sign);
    struct real x =
        sign ? real_between((double)sign_extend(least, width), (double)sign_extend(greatest, width))
             : real_between((double)least, (double)greatest);

    /* A double has already rounded what needs more than its 53 bits. */
    if (real_magnitude(x) > 0x1p53)
        x = real_between(nextafter(x.low, -INFINITY), nextafter(x.high, INFINITY));
    return step_scalar(c->step, real_round_outward(c->step->precision, x),
                       step_result_width(c->step));
}

static struct scalar convert_integer(const struct component *c)
{
    unsigned width = step_width(c->step, 0);
    struct bits bits = component_bits(c, 0);

    if (c->step->operation->mode == SIGNED)
        bits = (struct bits){(uint64_t)sign_extend(bits.value, width),
                             (uint64_t)sign_extend(bits.unknown, width)};
    return scalar_of_bits(bits, step_result_width(c->step));
}

static struct scalar convert_float(const struct component *c)
{
    return step_scalar(c->step, component_real(c, 0), step_result_width(c->step));
}

/* --- Bitcasts --- */

/* The input generator gives such a cell values of the type that the shader takes it for. */
static void note_cast(const struct lane *lane, const struct scalar *scalar, enum ir_scalar to)
{
    if (lane->machine && scalar->is_input && scalar->source)
        lane->machine->run->cells.items[scalar->source - 1]->cast_to = to;
}

static void regroup(const struct scalar *from, unsigned from_width, struct scalar *to,
                    unsigned to_width, uint32_t count)
{
    for (uint32_t k = 0; k < count; k++) {
        uint32_t first = k * to_width / from_width % OPERAND_SCALAR_LIMIT;
        struct scalar value = from[first];

        if (to_width < from_width)
            value = scalar_field(&value, from_width, k * to_width % from_width, to_width);
        for (unsigned done = from_width; done < to_width; done += from_width)
            value =
                scalar_concatenate(&value, done, &from[++first % OPERAND_SCALAR_LIMIT], from_width);
        to[k] = value;
    }
}

static void bitcast(const struct step *step, const struct lane *lane)
{
    const struct type *from = step->operands[0].type, *to = step->result.type;
    struct scalar *result = lane_result(lane, step);
    struct scalar address[OPERAND_SCALAR_LIMIT];
    const struct scalar *given = lane_operand(lane, step, 0);
    unsigned from_width = from->kind == TYPE_POINTER ? 64 : width_of(from->scalar);
    unsigned to_width = to->kind == TYPE_POINTER ? 64 : width_of(to->scalar);

    if (from->kind == TYPE_POINTER) {
        for (uint32_t k = 0; k < COUNT_OF(address); k++)
            address[k] = cells_address_of(given);
        given = address;
    }
    for (uint32_t k = 0; ir_is_float(from->scalar) != ir_is_float(to->scalar) && k < from->count;
         k++)
        note_cast(lane, &given[k], to->scalar);
    regroup(given, from_width, result, to_width, to->count);
    if (to->kind == TYPE_POINTER && lane->machine)
        *result = cells_pointer_to(lane->machine->run, result, to->element);
    for (uint32_t k = 0; k < to->count; k++)
        result[k].origin = result[k].cause ? result[k].origin : step->number;
}

const struct operation conversion_operations[] = {
    {IR_OP(ConvertFToU), float_to_integer, .mode = UNSIGNED},
    {IR_OP(ConvertFToS), float_to_integer, .mode = SIGNED},
    {IR_OP(ConvertUToF), integer_to_float, .mode = UNSIGNED},
    {IR_OP(ConvertSToF), integer_to_float, .mode = SIGNED},
    {IR_OP(UConvert), convert_integer, .mode = UNSIGNED},
    {IR_OP(SConvert), convert_integer, .mode = SIGNED},
    {IR_OP(FConvert), convert_float},
    {IR_OP(Bitcast), .move = bitcast},
    {IR_OP(ConvertPtrToU), .move = bitcast},
    {IR_OP(ConvertUToPtr), .move = bitcast},
    {IR_GLSL(PackDouble2x32), .move = bitcast},
    {IR_GLSL(UnpackDouble2x32), .move = bitcast},
    {0},
};
