#include "ir/builder/guards.h"

#include "ir/preamble.h"

#include <math.h>

static uint64_t sign_bit(enum ir_scalar scalar)
{
    return ir_all_bits(scalar) ^ ir_all_bits(scalar) >> 1;
}

/* Whether `value` is a constant with no component that has these bits. */
static bool never_equals(const struct ir_builder *b, ir_id value, uint64_t bits)
{
    for (uint32_t i = 0; i < ir_components(b, value); i++) {
        uint64_t component;
        if (!ir_read_constant(b, value, i, &component) || component == bits)
            return false;
    }
    return true;
}

/* Whether `value` is a constant whose components, read as unsigned, are all below `limit`. */
static bool always_below(const struct ir_builder *b, ir_id value, uint64_t limit)
{
    for (uint32_t i = 0; i < ir_components(b, value); i++) {
        uint64_t component;
        if (!ir_read_constant(b, value, i, &component) || component >= limit)
            return false;
    }
    return true;
}

/* SPIR-V 3.3.13, "Arithmetic Instructions" leaves these cases undefined. */
ir_id ir_safe_divisor(struct ir_builder *b, bool is_signed, ir_id dividend, ir_id divisor)
{
    enum ir_scalar scalar = ir_scalar_of(b, divisor);
    uint64_t minus_one = ir_all_bits(scalar);
    bool may_overflow = is_signed && !never_equals(b, divisor, minus_one) &&
                        !never_equals(b, dividend, sign_bit(scalar));

    if (!may_overflow && never_equals(b, divisor, 0))
        return divisor;
    ir_id unsafe = ir_with_bits(b, IR_OP(IEqual), divisor, 0);
    if (may_overflow) {
        ir_id lowest = ir_with_bits(b, IR_OP(IEqual), dividend, sign_bit(scalar));
        ir_id overflows = ir_and(b, lowest, ir_with_bits(b, IR_OP(IEqual), divisor, minus_one));
        unsafe = ir_or(b, unsafe, overflows);
    }
    return ir_select(b, unsafe, ir_constant_like(b, divisor, 1), divisor);
}

/* Vulkan, "Precision and Operation of SPIR-V Instructions". */
ir_id ir_signed_remainder(struct ir_builder *b, ir_id dividend, ir_id divisor)
{
    ir_id quotient = ir_binary(b, IR_OP(SDiv), dividend, divisor);
    return ir_subtract(b, dividend, ir_multiply(b, quotient, divisor));
}

/* SPIR-V 3.3.14, "Bit Instructions" leaves a larger count undefined, and likewise a bit field
 * that passes the width. */
ir_id ir_masked_shift_count(struct ir_builder *b, ir_id base, ir_id count)
{
    unsigned width = ir_width(ir_scalar_of(b, base));
    return always_below(b, count, width) ? count
                                         : ir_with_bits(b, IR_OP(BitwiseAnd), count, width - 1);
}

/* WGSL #floating-point-conversion. */
ir_id ir_clamp_for_integer(struct ir_builder *b, enum ir_scalar scalar, ir_id value)
{
    enum ir_scalar from = ir_scalar_of(b, value);
    int precision = from == IR_F16 ? 11 : from == IR_F32 ? 24 : 53;
    int magnitude = (int)ir_width(scalar) - ir_is_signed(scalar);
    double largest = from == IR_F16 ? 65504 : HUGE_VAL;

    /* The highest float below 2^magnitude that is a whole number. */
    double high = fmin(ldexp(1, magnitude) - ldexp(1, MAX(magnitude - precision, 0)), largest);
    double low = ir_is_signed(scalar) ? -fmin(ldexp(1, magnitude), largest) : 0;

    ir_id lowest = ir_number_like(b, value, low);
    return ir_ternary(b, IR_GLSL(NClamp), value, lowest, ir_number_like(b, value, high));
}

/* The smaller of two unsigned scalars, in the type of `value`. */
static ir_id at_most(struct ir_builder *b, ir_id value, ir_id limit)
{
    enum ir_scalar scalar = ir_scalar_of(b, value), limit_scalar = ir_scalar_of(b, limit);
    uint64_t bits, limit_bits;

    if (ir_read_constant(b, limit, 0, &limit_bits)) {
        if (ir_read_constant(b, value, 0, &bits))
            return bits <= limit_bits ? value : ir_constant(b, scalar, limit_bits);
        return limit_bits >= ir_all_bits(scalar)
                   ? value
                   : ir_with_bits(b, IR_GLSL(UMin), value, limit_bits);
    }
    if (ir_width(scalar) == ir_width(limit_scalar))
        return ir_binary(b, IR_GLSL(UMin), value, ir_bitcast(b, scalar, limit));

    enum ir_scalar wide = ir_integer(MAX(ir_width(scalar), ir_width(limit_scalar)), false);
    ir_id pair[] = {value, limit};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        bool is_narrow = ir_width(ir_scalar_of(b, pair[i])) < ir_width(wide);
        pair[i] = is_narrow ? ir_build(b, IR_OP(UConvert), ir_type(b, wide, 1), IR_LIST(pair[i]))
                            : ir_bitcast(b, wide, pair[i]);
    }
    return ir_convert(b, scalar, ir_binary(b, IR_GLSL(UMin), pair[0], pair[1]));
}

/* x - y, folded if both are constants. */
static ir_id difference(struct ir_builder *b, ir_id x, ir_id y)
{
    uint64_t x_bits, y_bits;

    if (ir_read_constant(b, x, 0, &x_bits) && ir_read_constant(b, y, 0, &y_bits))
        return ir_constant_like(b, x, x_bits - y_bits);
    return ir_subtract(b, x, y);
}

void ir_clamp_bitfield(struct ir_builder *b, ir_id base, ir_id *offset, ir_id *count)
{
    unsigned bits = ir_width(ir_scalar_of(b, base));
    uint64_t first;

    if (ir_read_constant(b, *offset, 0, &first) && first <= bits &&
        always_below(b, *count, bits - first + 1))
        return;
    ir_id width = ir_constant_like(b, *offset, bits);
    *offset = at_most(b, *offset, width);
    *count = at_most(b, *count, difference(b, width, *offset));
}

ir_id ir_clamp_index(struct ir_builder *b, ir_id index, ir_id length)
{
    if (always_below(b, index, 1))
        return index;
    return at_most(b, index, difference(b, length, ir_constant_like(b, length, 1)));
}

uint32_t ir_barrier_semantics(const struct ir_module *module, uint32_t storage_semantics)
{
    uint32_t semantics = storage_semantics | SpvMemorySemanticsAcquireReleaseMask;

    if (ir_has_capability(module, SpvCapabilityVulkanMemoryModel))
        semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    return semantics;
}
