/* Vectors of floats in one word. */
#include "audit/reference/operations/operation.h"

#define FIELDS(numeric, width) ((width) << 8 | NUMERIC_##numeric)

static enum numeric_format numeric_of(const struct step *step)
{
    return step->operation->mode & 0xff;
}

static unsigned field_width(const struct step *step)
{
    return step->operation->mode >> 8;
}

/* Unlike a texel's, these round to the nearest. */
static struct scalar pack_normalized(const struct step *step, struct real x)
{
    bool is_signed = numeric_of(step) == NUMERIC_SNORM;
    struct real scale = real_exact((double)mask_of(field_width(step) - is_signed));

    x = real_multiply(step->precision, real_clamp(x, -is_signed, 1), scale);
    if (!real_is_known(x))
        return scalar_unknown();
    return scalar_of_bits(
        bits_between((uint64_t)(int64_t)ceil(x.low - 0.5), (uint64_t)(int64_t)floor(x.high + 0.5)),
        field_width(step));
}

static void pack(const struct step *step, const struct lane *lane)
{
    unsigned width = field_width(step);
    struct scalar word = {0};

    for (uint32_t k = 0; k < 32 / width; k++) {
        struct scalar field =
            numeric_of(step) == NUMERIC_FLOAT
                ? texel_encode_number(NUMERIC_FLOAT, width, lane_operand(lane, step, 0)[k])
                : pack_normalized(step, step_real(step, lane, 0, k));

        word = k ? scalar_concatenate(&word, k * width, &field, width) : field;
    }
    *lane_result(lane, step) = word;
}

static struct scalar unpack_normalized(const struct step *step, struct bits bits)
{
    bool is_signed = numeric_of(step) == NUMERIC_SNORM;
    unsigned width = field_width(step);
    double number = is_signed ? (double)sign_extend(bits.value, width) : (double)bits.value;
    struct real x = bits.unknown ? real_between(-is_signed, 1)
                                 : real_divide(&single_precision, real_exact(number),
                                               real_exact((double)mask_of(width - is_signed)));

    return scalar_of_real(is_signed ? real_clamp(x, -1, 1) : x, 32);
}

static void unpack(const struct step *step, const struct lane *lane)
{
    unsigned width = field_width(step);

    for (uint32_t k = 0; k < 32 / width; k++) {
        struct scalar field = scalar_field(lane_operand(lane, step, 0), 32, k * width, width);

        lane_result(lane, step)[k] = numeric_of(step) == NUMERIC_FLOAT
                                         ? texel_decode_number(NUMERIC_FLOAT, width, field)
                                         : unpack_normalized(step, field.bits);
    }
}

const struct operation packing_operations[] = {
    {IR_GLSL(PackHalf2x16), .compute = pack, .mode = FIELDS(FLOAT, 16)},
    {IR_GLSL(PackUnorm2x16), .compute = pack, .mode = FIELDS(UNORM, 16)},
    {IR_GLSL(PackSnorm2x16), .compute = pack, .mode = FIELDS(SNORM, 16)},
    {IR_GLSL(PackUnorm4x8), .compute = pack, .mode = FIELDS(UNORM, 8)},
    {IR_GLSL(PackSnorm4x8), .compute = pack, .mode = FIELDS(SNORM, 8)},
    {IR_GLSL(UnpackHalf2x16), .compute = unpack, .mode = FIELDS(FLOAT, 16)},
    {IR_GLSL(UnpackUnorm2x16), .compute = unpack, .mode = FIELDS(UNORM, 16)},
    {IR_GLSL(UnpackSnorm2x16), .compute = unpack, .mode = FIELDS(SNORM, 16)},
    {IR_GLSL(UnpackUnorm4x8), .compute = unpack, .mode = FIELDS(UNORM, 8)},
    {IR_GLSL(UnpackSnorm4x8), .compute = unpack, .mode = FIELDS(SNORM, 8)},
    {0},
};
