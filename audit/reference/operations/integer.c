/* Integer and boolean arithmetic. What works bit by bit also takes operands that are known in part,
 * as the encoding of a float's interval is. */
#include "audit/reference/operations/operation.h"

/* --- NoSignedWrap and NoUnsignedWrap --- */

static bool wraps_signed(ir_op op, int64_t x, int64_t y, unsigned width)
{
    int64_t result = 0;
    bool overflows = op == IR_OP(IAdd)      ? __builtin_add_overflow(x, y, &result)
                     : op == IR_OP(ISub)    ? __builtin_sub_overflow(x, y, &result)
                     : op == IR_OP(SNegate) ? __builtin_sub_overflow(0, x, &result)
                     : op == IR_OP(IMul)
                         ? __builtin_mul_overflow(x, y, &result)
                         : __builtin_mul_overflow(x, UINT64_C(1) << (y & 63), &result);

    return overflows || sign_extend((uint64_t)result, width) != result;
}

static bool wraps_unsigned(ir_op op, uint64_t x, uint64_t y, unsigned width)
{
    uint64_t greatest = mask_of(width);

    return op == IR_OP(IAdd)   ? x > greatest - y
           : op == IR_OP(ISub) ? x < y
           : op == IR_OP(IMul) ? y && x > greatest / y
                               : x > greatest >> (y & 63);
}

static bool may_wrap_against_promise(const struct component *c)
{
    const struct step *step = c->step;

    if (!step->has_no_signed_wrap && !step->has_no_unsigned_wrap)
        return false;

    ir_op op = step->operation->op;
    unsigned width = step_result_width(step);
    struct bits x = component_bits(c, 0);
    struct bits y = step->operand_count > 1 ? component_bits(c, 1) : (struct bits){0};
    return x.unknown || y.unknown ||
           (step->has_no_signed_wrap &&
            wraps_signed(op, sign_extend(x.value, width), sign_extend(y.value, width), width)) ||
           (step->has_no_unsigned_wrap && wraps_unsigned(op, x.value, y.value, width));
}

/* --- On the bits that are known --- */

static struct scalar apply_bitwise(const struct component *c)
{
    unsigned width = step_result_width(c->step);
    struct bits y = c->step->operand_count > 1 ? component_bits(c, 1) : (struct bits){0};

    if (may_wrap_against_promise(c))
        return scalar_unknown();
    return scalar_of_bits(c->step->operation->bitwise(component_bits(c, 0), y, width), width);
}

static struct bits bits_and(struct bits x, struct bits y, unsigned width)
{
    (void)width;
    return (struct bits){x.value & y.value,
                         (x.value | x.unknown) & (y.value | y.unknown) & ~(x.value & y.value)};
}

static struct bits bits_or(struct bits x, struct bits y, unsigned width)
{
    (void)width;
    return (struct bits){x.value | y.value, (x.unknown | y.unknown) & ~(x.value | y.value)};
}

static struct bits bits_xor(struct bits x, struct bits y, unsigned width)
{
    (void)width;
    return (struct bits){x.value ^ y.value, x.unknown | y.unknown};
}

static struct bits bits_not(struct bits x, struct bits y, unsigned width)
{
    (void)y;
    return (struct bits){~(x.value | x.unknown) & mask_of(width), x.unknown};
}

/* A bit is known if the least and the greatest sum agree in it, and in the carry into it. */
static struct bits bits_sum(struct bits x, struct bits y, unsigned width)
{
    uint64_t least = x.value + y.value, greatest = least + x.unknown + y.unknown;
    uint64_t unknown = (least ^ greatest) | x.unknown | y.unknown;

    return (struct bits){least & ~unknown & mask_of(width), unknown};
}

static struct bits bits_difference(struct bits x, struct bits y, unsigned width)
{
    return bits_not(bits_sum(bits_not(x, x, width), y, width), x, width);
}

static struct bits bits_negate(struct bits x, struct bits y, unsigned width)
{
    (void)y;
    return bits_difference((struct bits){0}, x, width);
}

static struct bits bits_least(struct bits x, struct bits y, unsigned width)
{
    (void)width;
    return bits_between(MIN(x.value, y.value), MIN(x.value | x.unknown, y.value | y.unknown));
}

static struct bits bits_greatest(struct bits x, struct bits y, unsigned width)
{
    (void)width;
    return bits_between(MAX(x.value, y.value), MAX(x.value | x.unknown, y.value | y.unknown));
}

static uint64_t reversed(uint64_t x, unsigned width)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (x >> i & 1);
    return result;
}

static struct bits bits_reverse(struct bits x, struct bits y, unsigned width)
{
    (void)y;
    return (struct bits){reversed(x.value, width), reversed(x.unknown, width)};
}

/* --- Shifts and fields --- */

enum { FILLS_WITH_ZERO, FILLS_WITH_SIGN, SHIFTS_LEFT };

static uint64_t field_of(uint64_t x, uint64_t offset, uint64_t count, bool is_signed)
{
    if (!count)
        return 0;
    x = x >> offset & mask_of((unsigned)count);
    return is_signed ? (uint64_t)sign_extend(x, (unsigned)count) : x;
}

static struct scalar field(const struct component *c, uint64_t offset, uint64_t count)
{
    bool is_signed = c->step->operation->mode == FILLS_WITH_SIGN;
    struct bits x = component_bits(c, 0);

    return scalar_of_bits((struct bits){field_of(x.value, offset, count, is_signed),
                                        field_of(x.unknown, offset, count, is_signed)},
                          step_result_width(c->step));
}

static bool decide(const struct component *c, uint32_t operand, uint64_t *value)
{
    struct bits bits = component_bits(c, operand);

    *value = bits.value;
    return !bits.unknown;
}

static struct scalar shift(const struct component *c)
{
    unsigned width = step_result_width(c->step);
    struct bits x = component_bits(c, 0);
    uint64_t count;

    if (!decide(c, 1, &count) || count >= width || may_wrap_against_promise(c))
        return scalar_unknown();
    if (c->step->operation->mode == SHIFTS_LEFT)
        return scalar_of_bits((struct bits){x.value << count, x.unknown << count}, width);
    return field(c, count, width - count);
}

static bool decide_field(const struct component *c, uint32_t first, uint64_t *offset,
                         uint64_t *count)
{
    unsigned width = step_result_width(c->step);

    return decide(c, first, offset) && decide(c, first + 1, count) && *offset <= width &&
           *count <= width - *offset;
}

static struct scalar extract_field(const struct component *c)
{
    uint64_t offset, count;

    return decide_field(c, 1, &offset, &count) ? field(c, offset, count) : scalar_unknown();
}

static struct scalar insert_field(const struct component *c)
{
    struct bits base = component_bits(c, 0), insert = component_bits(c, 1);
    uint64_t offset, count;

    if (!decide_field(c, 2, &offset, &count))
        return scalar_unknown();
    offset = count ? offset : 0;

    uint64_t mask = mask_of((unsigned)count) << offset;
    return scalar_of_bits((struct bits){(base.value & ~mask) | (insert.value << offset & mask),
                                        (base.unknown & ~mask) | (insert.unknown << offset & mask)},
                          step_result_width(c->step));
}

/* --- On exact operands --- */

static struct scalar apply_exact(const struct component *c)
{
    uint64_t x, y = 0;

    if (may_wrap_against_promise(c))
        return scalar_unknown();
    if (!decide(c, 0, &x) || (c->step->operand_count > 1 && !decide(c, 1, &y)))
        return scalar_of_bits((struct bits){0, UINT64_MAX}, step_result_width(c->step));
    return scalar_exact(c->step->operation->integer(x, y, step_width(c->step, 0)),
                        step_result_width(c->step));
}

static uint64_t multiply(uint64_t x, uint64_t y, unsigned width)
{
    (void)width;
    return x * y;
}

static uint64_t signed_least(uint64_t x, uint64_t y, unsigned width)
{
    return sign_extend(x, width) < sign_extend(y, width) ? x : y;
}

static uint64_t signed_greatest(uint64_t x, uint64_t y, unsigned width)
{
    return sign_extend(x, width) > sign_extend(y, width) ? x : y;
}

static uint64_t absolute(uint64_t x, uint64_t y, unsigned width)
{
    (void)y;
    return sign_extend(x, width) < 0 ? -x : x;
}

static uint64_t sign_of(uint64_t x, uint64_t y, unsigned width)
{
    (void)y;
    return sign_extend(x, width) < 0 ? UINT64_MAX : x != 0;
}

static uint64_t count_bits(uint64_t x, uint64_t y, unsigned width)
{
    (void)y, (void)width;
    return (uint64_t)__builtin_popcountll(x);
}

static uint64_t lowest_bit(uint64_t x, uint64_t y, unsigned width)
{
    (void)y, (void)width;
    return x ? (uint64_t)__builtin_ctzll(x) : UINT64_MAX;
}

static uint64_t highest_bit(uint64_t x, uint64_t y, unsigned width)
{
    (void)y, (void)width;
    return x ? (uint64_t)(63 - __builtin_clzll(x)) : UINT64_MAX;
}

static uint64_t highest_signed_bit(uint64_t x, uint64_t y, unsigned width)
{
    return highest_bit(sign_extend(x, width) < 0 ? ~x & mask_of(width) : x, y, width);
}

static struct scalar clamp(const struct component *c)
{
    unsigned width = step_result_width(c->step);
    uint64_t sign = c->step->operation->op == IR_GLSL(SClamp) ? UINT64_C(1) << (width - 1) : 0;
    struct bits x = component_bits(c, 0);
    uint64_t least, greatest;

    if (!decide(c, 1, &least) || !decide(c, 2, &greatest) || (least ^ sign) > (greatest ^ sign))
        return scalar_unknown();

    uint64_t low = (x.value ^ sign) & ~x.unknown, high = low | x.unknown;
    low = MIN(MAX(low, least ^ sign), greatest ^ sign);
    high = MIN(MAX(high, least ^ sign), greatest ^ sign);
    return scalar_of_bits(bits_xor(bits_between(low, high), (struct bits){sign}, width), width);
}

/* --- Division --- */

enum { DIVIDES_SIGNED = 1, GIVES_REMAINDER = 2 };

/* A divisor of zero, or a quotient that overflows, is undefined behaviour and not just an undefined
 * result. Without maintenance8, so is the result of a signed remainder of negative numbers. */
static struct scalar divide(const struct component *c)
{
    unsigned width = step_result_width(c->step), mode = c->step->operation->mode;
    struct bits x = component_bits(c, 0), y = component_bits(c, 1);
    y.value &= mask_of(width); /* In an invalid module it may be wider than the result. */

    bool is_signed = mode & DIVIDES_SIGNED;
    bool may_overflow = is_signed && (y.value | y.unknown) == mask_of(width) &&
                        !((x.value ^ UINT64_C(1) << (width - 1)) & ~x.unknown);

    if (!y.value || may_overflow) {
        if (c->lane->machine && !y.value && !y.unknown)
            lane_abandon(c->lane, c->step, c->x[1], "it divides by zero");
        if (c->lane->machine)
            c->lane->machine->run->may_trap = true;
        return scalar_unknown();
    }
    if (x.unknown || y.unknown)
        return scalar_of_bits((struct bits){0, UINT64_MAX}, width);
    if (!is_signed)
        return scalar_exact(mode & GIVES_REMAINDER ? x.value % y.value : x.value / y.value, width);

    int64_t a = sign_extend(x.value, width), b = sign_extend(y.value, width);
    if (mode & GIVES_REMAINDER)
        return a < 0 || b < 0 ? scalar_unknown() : scalar_exact((uint64_t)(a % b), width);
    return scalar_exact((uint64_t)(a / b), width);
}

/* --- Results of twice the width: the row's function gives the high half --- */

static uint64_t carry(uint64_t x, uint64_t y, unsigned width)
{
    return ((x + y) & mask_of(width)) < x;
}

static uint64_t borrow(uint64_t x, uint64_t y, unsigned width)
{
    (void)width;
    return x < y;
}

static uint64_t unsigned_high(uint64_t x, uint64_t y, unsigned width)
{
    uint64_t x_low = (uint32_t)x, y_low = (uint32_t)y;

    if (width < 64)
        return x * y >> width;

    uint64_t middle = (x >> 32) * y_low + (x_low * y_low >> 32);
    uint64_t other = x_low * (y >> 32) + (uint32_t)middle;
    return (x >> 32) * (y >> 32) + (middle >> 32) + (other >> 32);
}

static uint64_t signed_high(uint64_t x, uint64_t y, unsigned width)
{
    return unsigned_high(x, y, width) - (sign_extend(x, width) < 0 ? y : 0) -
           (sign_extend(y, width) < 0 ? x : 0);
}

static void extended(const struct step *step, const struct lane *lane)
{
    const struct type *type = step->operands[0].type;
    ir_op op = step->operation->op;
    ir_op low = op == IR_OP(IAddCarry)    ? IR_OP(IAdd)
                : op == IR_OP(ISubBorrow) ? IR_OP(ISub)
                                          : IR_OP(IMul);
    unsigned width = step_width(step, 0);
    uint32_t count = MIN(type->count, IR_COMPONENT_LIMIT);
    struct scalar *result = lane_result(lane, step);

    for (uint32_t k = 0; k < count; k++) {
        const struct scalar *x = lane_operand(lane, step, 0) + k,
                            *y = lane_operand(lane, step, 1) + k;
        struct bits a = scalar_bits(x, width), b = scalar_bits(y, width);

        result[k] = operation_apply(low, step, lane, type, x, y);
        result[count + k] =
            a.unknown || b.unknown
                ? scalar_unknown()
                : scalar_exact(step->operation->integer(a.value, b.value, width), width);
        scalar_take_history(&result[count + k], &result[k]);
    }
}

/* --- Dot products --- */

enum { FIRST_IS_SIGNED = 1, SECOND_IS_SIGNED = 2, SATURATES = 4 };

/* A scalar operand is four bytes. */
static bool dot_factor(const struct step *step, const struct lane *lane, uint32_t operand,
                       uint32_t k, int64_t *factor)
{
    bool is_packed = step->operands[operand].type->count == 1;
    unsigned width = is_packed ? 8 : step_width(step, operand);
    const struct scalar *scalars = lane_operand(lane, step, operand);
    struct scalar part = is_packed ? scalar_field(scalars, 32, 8 * k, 8) : scalars[k];
    struct bits bits = scalar_bits(&part, width);

    *factor = step->operation->mode & (FIRST_IS_SIGNED << operand) ? sign_extend(bits.value, width)
                                                                   : (int64_t)bits.value;
    return !bits.unknown;
}

static void integer_dot(const struct step *step, const struct lane *lane)
{
    uint32_t mode = step->operation->mode, count = step->operands[0].type->count;
    unsigned width = step_result_width(step);
    double greatest = (double)mask_of(width - (mode & FIRST_IS_SIGNED));
    double least = mode & FIRST_IS_SIGNED ? -greatest - 1 : 0, size = 0;
    uint64_t sum = 0, addend;
    int64_t x, y;

    *lane_result(lane, step) = scalar_unknown();
    for (uint32_t k = 0; k < (count == 1 ? 4 : count); k++) {
        if (!dot_factor(step, lane, 0, k, &x) || !dot_factor(step, lane, 1, k, &y))
            return;
        sum += (uint64_t)x * (uint64_t)y;
        size += fabs((double)x * (double)y);
    }

    /* Only the last addition saturates, and any other overflow is undefined. */
    if (mode & SATURATES) {
        if (width > 32 || size > greatest ||
            !scalar_decide(lane_operand(lane, step, 2), width, &addend))
            return;
        double total =
            (double)(int64_t)sum +
            (double)(mode & FIRST_IS_SIGNED ? sign_extend(addend, width) : (int64_t)addend);
        sum = (uint64_t)(int64_t)MIN(MAX(total, least), greatest);
    }
    *lane_result(lane, step) = scalar_exact(sum, width);
}

#define BITWISE(function) apply_bitwise, .bitwise = function
#define EXACT(function) apply_exact, .integer = function

const struct operation integer_operations[] = {
    {IR_OP(IAdd), BITWISE(bits_sum), .traits = MAY_WRAP},
    {IR_OP(ISub), BITWISE(bits_difference), .traits = MAY_WRAP},
    {IR_OP(SNegate), BITWISE(bits_negate), .traits = MAY_WRAP},
    {IR_OP(IMul), EXACT(multiply), .traits = MAY_WRAP},
    {IR_OP(UDiv), divide},
    {IR_OP(SDiv), divide, .mode = DIVIDES_SIGNED},
    {IR_OP(UMod), divide, .mode = GIVES_REMAINDER},
    {IR_OP(SMod), divide, .mode = DIVIDES_SIGNED | GIVES_REMAINDER},
    {IR_OP(SRem), divide, .mode = DIVIDES_SIGNED | GIVES_REMAINDER},

    {IR_OP(BitwiseAnd), BITWISE(bits_and)},
    {IR_OP(BitwiseOr), BITWISE(bits_or)},
    {IR_OP(BitwiseXor), BITWISE(bits_xor)},
    {IR_OP(Not), BITWISE(bits_not)},
    {IR_OP(LogicalAnd), BITWISE(bits_and)},
    {IR_OP(LogicalOr), BITWISE(bits_or)},
    {IR_OP(LogicalNot), BITWISE(bits_not)},

    {IR_OP(ShiftLeftLogical), shift, .mode = SHIFTS_LEFT, .traits = MAY_WRAP},
    {IR_OP(ShiftRightLogical), shift, .mode = FILLS_WITH_ZERO},
    {IR_OP(ShiftRightArithmetic), shift, .mode = FILLS_WITH_SIGN},
    {IR_OP(BitFieldUExtract), extract_field, .mode = FILLS_WITH_ZERO},
    {IR_OP(BitFieldSExtract), extract_field, .mode = FILLS_WITH_SIGN},
    {IR_OP(BitFieldInsert), insert_field},
    {IR_OP(BitReverse), BITWISE(bits_reverse)},
    {IR_OP(BitCount), EXACT(count_bits)},
    {IR_GLSL(FindILsb), EXACT(lowest_bit)},
    {IR_GLSL(FindUMsb), EXACT(highest_bit)},
    {IR_GLSL(FindSMsb), EXACT(highest_signed_bit)},

    {IR_GLSL(SAbs), EXACT(absolute)},
    {IR_GLSL(SSign), EXACT(sign_of)},
    {IR_GLSL(UMin), BITWISE(bits_least)},
    {IR_GLSL(UMax), BITWISE(bits_greatest)},
    {IR_GLSL(SMin), EXACT(signed_least)},
    {IR_GLSL(SMax), EXACT(signed_greatest)},
    {IR_GLSL(UClamp), clamp},
    {IR_GLSL(SClamp), clamp},

    {IR_OP(IAddCarry), .move = extended, .integer = carry},
    {IR_OP(ISubBorrow), .move = extended, .integer = borrow},
    {IR_OP(UMulExtended), .move = extended, .integer = unsigned_high},
    {IR_OP(SMulExtended), .move = extended, .integer = signed_high},

    {IR_OP(UDot), .compute = integer_dot},
    {IR_OP(SDot), .compute = integer_dot, .mode = FIRST_IS_SIGNED | SECOND_IS_SIGNED},
    {IR_OP(SUDot), .compute = integer_dot, .mode = FIRST_IS_SIGNED},
    {IR_OP(UDotAccSat), .compute = integer_dot, .mode = SATURATES},
    {IR_OP(SDotAccSat), .compute = integer_dot,
     .mode = FIRST_IS_SIGNED | SECOND_IS_SIGNED | SATURATES},
    {IR_OP(SUDotAccSat), .compute = integer_dot, .mode = FIRST_IS_SIGNED | SATURATES},
    {0},
};
