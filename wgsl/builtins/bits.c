/* The builtins that count, move and pack bits. WGSL #numeric-builtin-functions. */
#include "wgsl/builtins/rows.h"

#include <math.h>

#define FIRST WGSL_FIRST_BIT_FUNCTION

/* How many bits it takes to write the number. */
static unsigned bit_length(uint32_t bits)
{
    unsigned length = 0;

    for (; bits; bits >>= 1)
        length++;
    return length;
}

static union wgsl_part count_leading_zeros(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_wrapped(fold, 32 - bit_length((uint32_t)x[0].integer));
}

static union wgsl_part first_leading_bit(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    int64_t value = x[0].integer;
    return wgsl_wrapped(fold, bit_length((uint32_t)(value < 0 ? ~value : value)) - 1);
}

static union wgsl_part count_trailing_zeros(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    uint32_t bits = (uint32_t)x[0].integer;
    return wgsl_wrapped(fold, bit_length(~bits & (bits - 1)));
}

static union wgsl_part first_trailing_bit(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    uint32_t bits = (uint32_t)x[0].integer;
    return wgsl_wrapped(fold, bit_length(bits & (0 - bits)) - 1);
}

static union wgsl_part count_one_bits(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    unsigned count = 0;

    for (uint32_t bits = (uint32_t)x[0].integer; bits; bits &= bits - 1)
        count++;
    return wgsl_wrapped(fold, count);
}

static union wgsl_part reverse_bits(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    uint32_t reversed = 0;

    for (unsigned i = 0; i < 32; i++)
        reversed = reversed << 1 | ((uint32_t)x[0].integer >> i & 1);
    return wgsl_wrapped(fold, reversed);
}

/* --- Fields --- */

static uint64_t low_bits(int64_t count)
{
    return (UINT64_C(1) << count) - 1;
}

static int64_t field(int64_t word, int64_t offset, int64_t count, bool is_signed)
{
    int64_t bits = (int64_t)((uint64_t)word >> offset & low_bits(count));
    return is_signed && count && bits >> (count - 1) ? bits - (INT64_C(1) << count) : bits;
}

/* WGSL #extractBits-signed-builtin and #insertBits-builtin. */
static void check_field(const struct wgsl_fold *fold)
{
    const struct wgsl_constant *offset = wgsl_known(fold, fold->expression->count - 2);
    const struct wgsl_constant *count = wgsl_known(fold, fold->expression->count - 1);

    if (offset && count && offset->parts[0].integer + count->parts[0].integer > 32)
        wgsl_fail(fold->reporter, fold->expression->span,
                  "the offset and the count add up to more than 32 bits");
}

static union wgsl_part extract_bits(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return (union wgsl_part){
        field(x[0].integer, x[1].integer, x[2].integer, fold->scalar == WGSL_I32)};
}

static union wgsl_part insert_bits(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    uint64_t mask = low_bits(x[3].integer) << x[2].integer;
    uint64_t inserted = (uint64_t)x[1].integer << x[2].integer;

    return wgsl_wrapped(fold, ((uint64_t)x[0].integer & ~mask) | (inserted & mask));
}

static void packed_dot(const struct wgsl_fold *fold, union wgsl_part *result)
{
    bool is_signed = fold->expression->type->scalar == WGSL_I32;

    result->integer = 0;
    for (unsigned offset = 0; offset < 32; offset += 8)
        result->integer += field(wgsl_operand_parts(fold, 0)->integer, offset, 8, is_signed) *
                           field(wgsl_operand_parts(fold, 1)->integer, offset, 8, is_signed);
}

/* --- Packing --- */

enum encoding { INTEGER_BITS, CLAMPED, UNORM, SNORM, HALF };

/* WGSL #pack-builtin-functions. */
static int64_t encode(const struct wgsl_fold *fold, enum encoding encoding, union wgsl_part number,
                      unsigned width)
{
    bool is_signed = encoding == SNORM || wgsl_operand_type(fold, 0)->scalar == WGSL_I32;
    int64_t most = (int64_t)low_bits(width - is_signed);

    switch (encoding) {
    case INTEGER_BITS:
        return number.integer;
    case CLAMPED:
        return MIN(MAX(number.integer, -most - 1), most);
    case HALF:
        if (!wgsl_fit_float(WGSL_F16, number.real, &number.real))
            wgsl_fail_range(fold, WGSL_F16);
        return wgsl_number_bits(WGSL_F16, number);
    default:
        return (int64_t)floor(0.5 + (double)most * fmin(fmax(number.real, -is_signed), 1));
    }
}

/* WGSL #unpack-builtin-functions. */
static union wgsl_part decode(const struct wgsl_fold *fold, enum encoding encoding, unsigned offset,
                              unsigned width)
{
    bool is_signed = encoding == SNORM || fold->expression->type->scalar == WGSL_I32;
    int64_t bits = field(wgsl_operand_parts(fold, 0)->integer, offset, width, is_signed);

    if (encoding == INTEGER_BITS)
        return (union wgsl_part){bits};
    if (encoding == HALF)
        return wgsl_real(fold, wgsl_number_from_bits(WGSL_F16, (uint32_t)bits).real);
    return wgsl_real(fold, fmax((double)bits / (double)low_bits(width - is_signed), -1));
}

/* Packs a vector, or unpacks a word. */
static void transcode(const struct wgsl_fold *fold, enum encoding encoding, union wgsl_part *result)
{
    unsigned packed = wgsl_operand_type(fold, 0)->rows, unpacked = fold->expression->type->rows;
    unsigned width = 32 / (packed * unpacked);
    uint64_t word = 0;

    if (packed == 1) {
        for (unsigned i = 0; i < unpacked; i++)
            result[i] = decode(fold, encoding, i * width, width);
        return;
    }
    for (unsigned i = 0; i < packed; i++) {
        int64_t bits = encode(fold, encoding, wgsl_operand_parts(fold, 0)[i], width);
        word |= ((uint64_t)bits & low_bits(width)) << i * width;
    }
    result->integer = (int64_t)word;
}

static void as_bytes(const struct wgsl_fold *fold, union wgsl_part *result)
{
    transcode(fold, fold->expression->overload->clamps ? CLAMPED : INTEGER_BITS, result);
}

static void as_unorm(const struct wgsl_fold *fold, union wgsl_part *result)
{
    transcode(fold, UNORM, result);
}

static void as_snorm(const struct wgsl_fold *fold, union wgsl_part *result)
{
    transcode(fold, SNORM, result);
}

static void as_half(const struct wgsl_fold *fold, union wgsl_part *result)
{
    transcode(fold, HALF, result);
}

/* clang-format off */
#define PACKING(name, vector, instruction, fold) \
    FUNCTION(pack##name,   {{PATTERN(vector)}, U32, ONLY(F32), GLSL(Pack##instruction),   .whole = fold}), \
    FUNCTION(unpack##name, {{U32}, PATTERN(vector), ONLY(F32), GLSL(Unpack##instruction), .whole = fold})
#define BYTES(name, vector) \
    FUNCTION(pack##name,        {{PATTERN(vector)}, U32, INTS_32, NO_OP, LOWER(PACK_BYTES),    .whole = as_bytes}), \
    FUNCTION(pack##name##Clamp, {{PATTERN(vector)}, U32, INTS_32, NO_OP, LOWER(PACK_BYTES),    .whole = as_bytes, \
                                 .clamps = true}), \
    FUNCTION(unpack##name,      {{U32}, PATTERN(vector), INTS_32, NO_OP, LOWER(UNPACK_BYTES),  .whole = as_bytes})

const struct wgsl_builtin wgsl_bit_functions[] = {
    FUNCTION(countLeadingZeros,  {{T}, T, INTS_32, GLSL(FindUMsb), LOWER(LEADING_ZEROS),
                                  .each = count_leading_zeros}),
    FUNCTION(countTrailingZeros, {{T}, T, INTS_32, GLSL(FindILsb), LOWER(TRAILING_ZEROS),
                                  .each = count_trailing_zeros}),
    FUNCTION(firstLeadingBit,    {{T}, T, INTS_32, {0, IR_GLSL(FindSMsb), IR_GLSL(FindUMsb)},
                                  .each = first_leading_bit}),
    FUNCTION(firstTrailingBit,   {{T}, T, INTS_32, GLSL(FindILsb), .each = first_trailing_bit}),
    FUNCTION(countOneBits,       {{T}, T, INTS_32, OP(BitCount),   .each = count_one_bits}),
    FUNCTION(reverseBits,        {{T}, T, INTS_32, OP(BitReverse), .each = reverse_bits}),
    FUNCTION(extractBits,  {{T, U32, U32}, T, INTS_32,
                            {0, IR_OP(BitFieldSExtract), IR_OP(BitFieldUExtract)}, LOWER(BIT_FIELD),
                            .each = extract_bits, .check = check_field}),
    FUNCTION(insertBits,   {{T, T, U32, U32}, T, INTS_32, OP(BitFieldInsert), LOWER(BIT_FIELD),
                            .each = insert_bits, .check = check_field}),
    FUNCTION(dot4I8Packed, {{U32, U32}, I32, INTS_32, NO_OP, LOWER(PACKED_DOT), .whole = packed_dot}),
    FUNCTION(dot4U8Packed, {{U32, U32}, U32, INTS_32, NO_OP, LOWER(PACKED_DOT), .whole = packed_dot}),
    PACKING(2x16float, VEC2F, Half2x16, as_half),
    PACKING(2x16snorm, VEC2F, Snorm2x16, as_snorm),
    PACKING(2x16unorm, VEC2F, Unorm2x16, as_unorm),
    PACKING(4x8snorm, VEC4F, Snorm4x8, as_snorm),
    PACKING(4x8unorm, VEC4F, Unorm4x8, as_unorm),
    BYTES(4xI8, VEC4I),
    BYTES(4xU8, VEC4U),
};
/* clang-format on */
