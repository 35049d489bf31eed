/* The numbers of an input. Most floats have few digits, so that half precision holds them too and
 * short computations stay exact. None is infinite or a NaN, since a driver may assume so. */
#include "audit/inputs/input.h"
#include "audit/reference/operations/operation.h"
#include "base/float_bits.h"
#include "base/hash.h"
#include "ir/builder/builder.h"

enum { CONSTANT_LIMIT = 512 };

/* A driver may add terms that the shader multiplies first, so they stay far from an overflow. */
static const double half_limit = 2048;

static const double float_edges[] = {
    0,   -0.0, 1,    -1,  0.5, -0.5, 2,     -2,    4,      -4,     1.5,     -1.5,
    2.5, 3.5,  -7.5, 255, 256, -128, 0.125, 32767, 0x1p-9, 0x1p16, -0x1p20, 0x1p24,
};

/* Those of the narrower types matter in a wide one too, since shaders convert. */
static const uint64_t integer_edges[] = {
    0,
    1,
    2,
    3,
    7,
    8,
    15,
    16,
    31,
    32,
    33,
    0x7f,
    0x80,
    0xff,
    0x100,
    0x7fff,
    0x8000,
    0xffff,
    0x10000,
    0x7fffffff,
    0x80000000,
    0x80000001,
    0xffffffff,
    0x100000000,
    INT64_MAX,
    (uint64_t)INT64_MIN,
    (uint64_t)-1,
    (uint64_t)-2,
    (uint64_t)-4,
    (uint64_t)-5,
    (uint64_t)-0x80,
    (uint64_t)-0x8000,
};

void hints_gather_constants(struct job *job, struct hints *hints, const struct executable *exe)
{
    struct map seen = {0};

    for (uint32_t i = 1; i < exe->steps.count && seen.count < CONSTANT_LIMIT; i++) {
        const struct step *step = &exe->steps.items[i];
        bool is_chain = step->result.type->kind == TYPE_POINTER;

        for (uint32_t k = 0; k < step->operand_count && !is_chain; k++) {
            const struct operand *operand = &step->operands[k];
            enum ir_scalar type = operand->type->scalar;
            uint64_t bits = step->literals[k];
            bool is_case = step->inst->op == IR_OP(Switch) && k >= 2 && k % 2 == 0;

            if (!is_case && (!operand->is_constant || type <= IR_BOOL ||
                             !scalar_decide(&exe->constants.items[operand->slot], 64, &bits)))
                continue;
            if (map_at(job, &seen, hash_mix(ir_is_float(type), bits))->number++)
                continue;
            double size = ir_is_float(type) ? fabs(float_from_bits(bits, ir_width(type))) : 0;

            /* A driver may reorder a product, and then overflows or flushes elsewhere. */
            if (size >= 0x1p-20 && size <= 0x1p32)
                VECTOR_PUSH(job, &hints->floats, float_from_bits(bits, ir_width(type)));
            else if (!ir_is_float(type))
                VECTOR_PUSH(job, &hints->integers, bits);
        }
    }
}

static uint64_t random_for(const struct input *input, uint64_t key)
{
    return hash_mix(hash_mix(input->seed, key), key);
}

static size_t turn_for(const struct input *input, uint64_t key, size_t count)
{
    return (size_t)((hash_mix(1, key) + input->round) % count);
}

/* An odd multiple of 1/128, which lies on no texel's edge. */
static double unit(uint64_t random)
{
    return (double)(random % 64 * 2 + 1) / 128;
}

static double draw_float(const struct input *input, uint64_t key)
{
    const struct hints *hints = input->hints;
    uint64_t random = random_for(input, key), choice = random >> 40;
    double sign = random >> 16 & 1 ? -1 : 1;
    enum float_style style = input->floats;

    if (style == FLOATS_MOSTLY_UNIT)
        style = choice / 16 % 6 ? FLOATS_UNIT : FLOATS_MIXED;
    if (style == FLOATS_MIXED)
        style = choice % FLOATS_MIXED;
    switch (style) {
    case FLOATS_POSITIVE:
        return 0.25 + 3 * unit(random);
    case FLOATS_SIGNED:
        return sign * unit(random) * (double)(1 + (random >> 20) % 2);
    case FLOATS_HALVES:
        return sign * (double)(random % 9) / 2;
    case FLOATS_BINARY:
        return (double)(random % 2);
    case FLOATS_WIDE:
        return sign * ldexp(1 + (double)(random >> 20 & 0x7fffff) / 0x1p23, (int)(random % 14) - 5);
    case FLOATS_EDGES:
        return float_edges[turn_for(input, key, COUNT_OF(float_edges))];
    case FLOATS_CONSTANTS:
        return hints->floats.count ? hints->floats.items[turn_for(input, key, hints->floats.count)]
                                   : unit(random);
    case FLOATS_ZERO:
        return 0;
    default:
        return unit(random);
    }
}

static uint64_t draw_integer(const struct input *input, uint64_t key)
{
    const struct hints *hints = input->hints;
    uint64_t random = random_for(input, key);
    enum integer_style style = input->integers;

    if (style == INTEGERS_MIXED)
        style = (random >> 40) % INTEGERS_MIXED;
    switch (style) {
    case INTEGERS_BINARY:
        return random % 2;
    case INTEGERS_ZERO:
        return 0;
    case INTEGERS_SIGNED:
        return random % 19 - 9;
    case INTEGERS_MEDIUM:
        return random % 600;
    case INTEGERS_WIDE:
        return hash_mix(random, key);
    case INTEGERS_EDGES:
        return integer_edges[turn_for(input, key, COUNT_OF(integer_edges))];
    case INTEGERS_CONSTANTS:
        return hints->integers.count
                   ? hints->integers.items[turn_for(input, key, hints->integers.count)]
                   : random % 8;
    default:
        return random % 8;
    }
}

uint64_t input_draw(const struct input *input, enum ir_scalar type, uint64_t key)
{
    double number = ir_is_float(type) ? draw_float(input, key) : 0;

    if (!ir_is_float(type))
        return draw_integer(input, key);
    return float_to_bits(type == IR_F16 ? MIN(MAX(number, -half_limit), half_limit) : number,
                         ir_width(type));
}

/* --- Cells --- */

static const struct fixed_value *find_fixed(const struct input *input, uint64_t key)
{
    uint32_t low = 0, high = input->fixed_count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (input->fixed[middle].key == key)
            return &input->fixed[middle];
        if (input->fixed[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static void restrain(struct input *input, const struct site_hint *hint, uint64_t random)
{
    static const enum integer_style integers[] = {INTEGERS_SMALL, INTEGERS_BINARY, INTEGERS_ZERO};
    static const enum float_style floats[] = {FLOATS_POSITIVE, FLOATS_UNIT, FLOATS_UNIT};

    /* The blame may have been wrong, so now and then the site is left a little freer. */
    uint32_t restraint = hint->restraint - (hint->restraint > 1 && random % 4 == 0);

    if (restraint && input->integers != INTEGERS_ZERO)
        input->integers = integers[restraint - 1];
    if (restraint && input->floats != FLOATS_UNIT)
        input->floats = floats[restraint - 1];
}

/* A texel that is like its neighbours would hide a wrong coordinate. */
static void suit_texels(struct input *input, const struct texel_format *format)
{
    bool is_flat = input->floats == FLOATS_ZERO || input->floats == FLOATS_CONSTANTS;

    if (is_flat || format == &texel_depth_format)
        input->floats = FLOATS_UNIT;
    if (format->numeric < NUMERIC_UINT)
        input->integers = INTEGERS_WIDE;
}

static uint64_t draw_vertex(const struct input *input, const struct cell *cell)
{
    unsigned width = ir_width(cell->type);
    uint64_t base =
        input_draw(input, cell->type, input->spread == SPREAD_FULL ? cell->key : cell->site);

    if (input->spread != SPREAD_SMALL || !ir_is_float(cell->type))
        return base;
    return float_to_bits(
        float_from_bits(base, width) + (double)(random_for(input, cell->key) % 8) / 128, width);
}

static bool is_address(const struct input *input, const struct region *region,
                       const struct cell *cell, const struct site_hint *hint)
{
    uint64_t key = hash_mix(region->key, cell->offset & ~UINT32_C(7));
    const struct fixed_value *fixed = find_fixed(input, key);

    if (region->kind == REGION_VERTICES || region->image.format)
        return false;
    return cell->is_address ||
           (fixed ? fixed->is_address
                  : hint->is_address || map_get(&input->hints->addresses, key).number);
}

void input_fill(const struct input *input, const struct region *region, struct cell *cell)
{
    static const struct site_hint no_hint;
    const struct site_hint *hint = map_get(&input->hints->sites, cell->site).pointer;
    const struct fixed_value *fixed = find_fixed(input, cell->key);
    uint64_t random = random_for(input, ~cell->site);
    struct input adjusted = *input;

    hint = hint ? hint : &no_hint;
    fixed = fixed ? fixed : find_fixed(input, cell->site);
    cell->is_address = is_address(input, region, cell, hint);
    if (cell->is_address) {
        /* A list must end somewhere. */
        bool is_null = region->kind == REGION_ADDRESSED && random_for(input, cell->key) % 4 == 0;

        cell->initial = fixed && fixed->is_address ? fixed->bits : !is_null;
        return;
    }
    if (fixed) {
        cell->initial = fixed->bits;
        return;
    }

    restrain(&adjusted, hint, random);
    if (region->image.format)
        suit_texels(&adjusted, region->image.format);

    /* Only buffers are sure to hand on an integer in a float unharmed. */
    bool is_cast =
        ir_width(hint->cast_to) == ir_width(cell->type) && random / 4 % 8 &&
        (ir_is_float(hint->cast_to) || (region->kind != REGION_VERTICES && !region->image.format));
    if (region->kind == REGION_VERTICES && !is_cast)
        cell->initial = draw_vertex(&adjusted, cell);
    else
        cell->initial = input_draw(&adjusted, is_cast ? hint->cast_to : cell->type, cell->key);
}
