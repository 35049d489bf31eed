#include "audit/reference/values/texel.h"

#include "audit/reference/values/real.h"
#include "base/float_bits.h"

#define ONE(n, type, numeric)                                                                      \
    {                                                                                              \
        VK_FORMAT_R##n##_##type, NUMERIC_##numeric,                                                \
        {                                                                                          \
            n                                                                                      \
        }                                                                                          \
    }
#define TWO(n, type, numeric)                                                                      \
    {                                                                                              \
        VK_FORMAT_R##n##G##n##_##type, NUMERIC_##numeric,                                          \
        {                                                                                          \
            n, n                                                                                   \
        }                                                                                          \
    }
#define FOUR(n, type, numeric)                                                                     \
    {                                                                                              \
        VK_FORMAT_R##n##G##n##B##n##A##n##_##type, NUMERIC_##numeric,                              \
        {                                                                                          \
            n, n, n, n                                                                             \
        }                                                                                          \
    }
#define ROWS(n, suffix, type, numeric)                                                             \
    [SpvImageFormatR##n##suffix] = ONE(n, type, numeric),                                          \
    [SpvImageFormatRg##n##suffix] = TWO(n, type, numeric),                                         \
    [SpvImageFormatRgba##n##suffix] = FOUR(n, type, numeric)

static const struct texel_format formats[] = {
    ROWS(32, f, SFLOAT, FLOAT),
    ROWS(16, f, SFLOAT, FLOAT),
    ROWS(16, , UNORM, UNORM),
    ROWS(8, , UNORM, UNORM),
    ROWS(16, Snorm, SNORM, SNORM),
    ROWS(8, Snorm, SNORM, SNORM),
    ROWS(32, i, SINT, SINT),
    ROWS(16, i, SINT, SINT),
    ROWS(8, i, SINT, SINT),
    ROWS(32, ui, UINT, UINT),
    ROWS(16, ui, UINT, UINT),
    ROWS(8, ui, UINT, UINT),
    [SpvImageFormatR64i] = ONE(64, SINT, SINT),
    [SpvImageFormatR64ui] = ONE(64, UINT, UINT),
    [SpvImageFormatR11fG11fB10f] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32, NUMERIC_FLOAT, {11, 11, 10}},
    [SpvImageFormatRgb10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32, NUMERIC_UNORM, {10, 10, 10, 2}},
    [SpvImageFormatRgb10a2ui] = {VK_FORMAT_A2B10G10R10_UINT_PACK32, NUMERIC_UINT, {10, 10, 10, 2}},
};

const struct texel_format texel_depth_format = {VK_FORMAT_D32_SFLOAT, NUMERIC_FLOAT, {32}};

const struct texel_format *texel_format_of(SpvImageFormat format)
{
    return format && (size_t)format < COUNT_OF(formats) ? &formats[format] : NULL;
}

const struct texel_format *texel_format_for(enum ir_scalar scalar, bool has_one_component)
{
    if (scalar == IR_U64 || scalar == IR_I64)
        return &formats[scalar == IR_U64 ? SpvImageFormatR64ui : SpvImageFormatR64i];
    if (ir_is_float(scalar))
        return &formats[has_one_component ? SpvImageFormatR32f : SpvImageFormatRgba32f];
    if (ir_is_signed(scalar))
        return &formats[has_one_component ? SpvImageFormatR32i : SpvImageFormatRgba32i];
    return &formats[has_one_component ? SpvImageFormatR32ui : SpvImageFormatRgba32ui];
}

static bool is_packed(const struct texel_format *format)
{
    return format->bits[0] % 8;
}

struct texel_storage texel_storage_of(const struct texel_format *format)
{
    unsigned width = format->bits[0];
    uint32_t count = format->bits[3] ? 4 : format->bits[1] ? 2 : 1;

    if (is_packed(format))
        return (struct texel_storage){IR_U32, 1, 4};
    return (struct texel_storage){format->numeric == NUMERIC_FLOAT
                                      ? ir_float(width)
                                      : ir_integer(width, format->numeric == NUMERIC_SINT),
                                  count, count * width / 8};
}

/* --- Numbers --- */

/* An unsigned float of 10 or 11 bits is a half without its sign and its last digits. */
static unsigned dropped_digits(unsigned width)
{
    return width < 16 ? 15 - width : 0;
}

static struct scalar decode_normalized(bool is_signed, unsigned width, struct bits bits)
{
    double scale = (double)mask_of(width - is_signed);
    double low = (double)bits.value, high = (double)(bits.value | bits.unknown);

    if (is_signed && bits.unknown >> (width - 1)) {
        low = -scale;
        high = scale;
    } else if (is_signed) {
        low = MAX((double)sign_extend(bits.value, width), -scale);
        high = MAX((double)sign_extend(bits.value | bits.unknown, width), -scale);
    }

    /* Texture units need only come so near that the way back gives the same bits. */
    bool is_end = low == high && (low == 0 || fabs(low) == scale);
    double error = is_end ? 0 : 0.25;
    return scalar_of_real(
        real_within(&single_precision, (low - error) / scale, (high + error) / scale, 3, 0), 32);
}

struct scalar texel_decode_number(enum numeric_format numeric, unsigned width, struct scalar stored)
{
    if (width >= 32)
        return stored;

    struct bits bits = scalar_bits(&stored, width);
    switch (numeric) {
    case NUMERIC_FLOAT:
        if (width < 16)
            stored = scalar_of_bits((struct bits){bits.value << dropped_digits(width),
                                                  bits.unknown << dropped_digits(width)},
                                    16);
        return scalar_of_real(real_operand(&half_precision, &stored, 16), 32);
    case NUMERIC_UNORM:
    case NUMERIC_SNORM:
        return decode_normalized(numeric == NUMERIC_SNORM, width, bits);
    case NUMERIC_SINT:
        return scalar_of_bits((struct bits){(uint64_t)sign_extend(bits.value, width),
                                            (uint64_t)sign_extend(bits.unknown, width)},
                              32);
    default:
        return scalar_of_bits(bits, 32);
    }
}

static struct scalar encode_small_float(unsigned width, struct real x)
{
    x = real_round_outward(&half_precision, width < 16 ? real_max(x, real_exact(0)) : x);
    if (width == 16 || !real_is_known(x))
        return scalar_of_real(x, 16);

    unsigned dropped = dropped_digits(width);
    uint64_t least = float_to_bits(fabs(x.low), 16), greatest = float_to_bits(fabs(x.high), 16);
    return scalar_of_bits(bits_between(least >> dropped, (greatest + mask_of(dropped)) >> dropped),
                          width);
}

/* "Conversion From Floating-Point to Normalized Fixed-Point" allows either neighbour. */
static struct scalar encode_normalized(bool is_signed, unsigned width, struct real x)
{
    double scale = (double)mask_of(width - is_signed);

    if (!real_is_known(x))
        return scalar_unknown();
    x = real_clamp(x, -is_signed, 1);
    return scalar_of_bits(bits_between((uint64_t)(int64_t)floor(x.low * scale),
                                       (uint64_t)(int64_t)ceil(x.high * scale)),
                          width);
}

struct scalar texel_encode_number(enum numeric_format numeric, unsigned width, struct scalar value)
{
    uint64_t bits;

    if (width >= 32)
        return value;
    switch (numeric) {
    case NUMERIC_FLOAT:
        return encode_small_float(width, real_of_scalar(&value, 32));
    case NUMERIC_UNORM:
    case NUMERIC_SNORM:
        return encode_normalized(numeric == NUMERIC_SNORM, width, real_of_scalar(&value, 32));
    default:
        if (!scalar_decide(&value, 32, &bits))
            return scalar_unknown();
        bool fits = numeric == NUMERIC_SINT ? sign_extend(bits, width) == sign_extend(bits, 32)
                                            : bits <= mask_of(width);
        return fits ? scalar_exact(bits, width) : scalar_unknown();
    }
}

/* --- Texels --- */

void texel_decode(const struct texel_format *format, const struct scalar *stored,
                  struct scalar components[4])
{
    uint64_t one = format->numeric < NUMERIC_UINT ? float_to_bits(1, 32) : 1;

    for (unsigned i = 0, shift = 0; i < 4; shift += format->bits[i++]) {
        unsigned width = format->bits[i];

        if (!width) {
            components[i] = format == &texel_depth_format ? scalar_unknown()
                                                          : scalar_exact(i == 3 ? one : 0, 32);
            continue;
        }
        const struct scalar *from = is_packed(format) ? stored : &stored[i];
        components[i] =
            texel_decode_number(format->numeric, width,
                                is_packed(format) ? scalar_field(from, 32, shift, width) : *from);
        scalar_take_history(&components[i], from);
    }
}

void texel_encode(const struct texel_format *format, const struct scalar components[4],
                  struct scalar *stored)
{
    for (unsigned i = 0, shift = 0; i < 4 && format->bits[i]; shift += format->bits[i++]) {
        struct scalar number = texel_encode_number(format->numeric, format->bits[i], components[i]);

        scalar_take_history(&number, &components[i]);
        if (is_packed(format) && i)
            *stored = scalar_concatenate(stored, shift, &number, format->bits[i]);
        else
            stored[i] = number;
    }
}

/* --- Images --- */

uint32_t image_level_offset(const struct image *image, uint32_t level)
{
    uint32_t texels = 0;

    for (uint32_t i = 0; i < level; i++)
        texels += image_extent(image, 0, i) * image_extent(image, 1, i) * image_extent(image, 2, i);
    return (image->samples > 1 ? level : texels * image->layers) *
           texel_storage_of(image->format).size;
}

uint32_t image_texel_offset(const struct image *image, uint32_t level, uint32_t layer,
                            const uint32_t position[3])
{
    uint32_t index = layer;

    if (image->samples > 1)
        return 0;
    for (uint32_t axis = 3; axis--;)
        index = index * image_extent(image, axis, level) + position[axis];
    return image_level_offset(image, level) + index * texel_storage_of(image->format).size;
}
