/* Comparisons of floats and integers. Each row says which relations make it true. */
#include "audit/reference/operations/operation.h"
#include "base/float_bits.h"

#include <float.h>

enum relation { LESS = 1, EQUAL = 2, GREATER = 4, IS_SIGNED = 8 };

static struct scalar truth_of(const struct component *c, uint32_t possible)
{
    uint32_t wanted = c->step->operation->mode;

    return scalar_truth(possible & wanted, possible & ~wanted);
}

/* Shaders test for infinity by comparing with it, and every finite value is then simply less. */
static struct real compared_real(const struct component *c, uint32_t operand)
{
    bool is_constant = c->step->operands[operand].is_constant && scalar_is_exact(c->x[operand]);
    unsigned width = step_width(c->step, operand);
    double x = is_constant && width >= 16 ? float_from_bits(c->x[operand]->bits.value, width) : 0;

    return isinf(x) ? real_exact(copysign(DBL_MAX, x)) : component_real(c, operand);
}

/* Ordered and unordered differ only for a NaN, which a driver may assume away. */
static struct scalar compare_floats(const struct component *c)
{
    struct real x = compared_real(c, 0), y = compared_real(c, 1);

    if (!real_is_known(x) || !real_is_known(y))
        return scalar_unknown();

    /* Doubles need only be as precise as floats, so a driver could see close ones as equal. */
    return truth_of(c, (x.low < y.high ? LESS : 0) | (x.high > y.low ? GREATER : 0) |
                           (x.low <= y.high && y.low <= x.high ? EQUAL : 0));
}

static struct scalar compare_integers(const struct component *c)
{
    unsigned width = step_width(c->step, 0);
    uint64_t sign = c->step->operation->mode & IS_SIGNED ? UINT64_C(1) << (width - 1) : 0;
    struct bits x = component_bits(c, 0), y = component_bits(c, 1);

    /* With the sign flipped, signed numbers are in unsigned order. */
    x.value = (x.value ^ sign) & ~x.unknown;
    y.value = (y.value ^ sign) & ~y.unknown;
    return truth_of(c, (x.value < (y.value | y.unknown) ? LESS : 0) |
                           ((x.value | x.unknown) > y.value ? GREATER : 0) |
                           ((x.value ^ y.value) & ~(x.unknown | y.unknown) ? 0 : EQUAL));
}

/* Of an address, the reference knows only that it is not null. */
static void compare_for_equality(const struct step *step, const struct lane *lane)
{
    for (uint32_t k = 0; k < step->result.type->count; k++) {
        const struct scalar *x = lane_operand(lane, step, 0) + k,
                            *y = lane_operand(lane, step, 1) + k;
        const struct scalar *other = x->is_address ? y : x;
        struct scalar *result = lane_result(lane, step) + k;

        *result = operation_apply(step->operation->mode, step, lane, step->operands[0].type, x, y);
        result->is_address &=
            !(step_width(step, 0) == 64 && scalar_is_exact(other) && !other->bits.value);
    }
}

static struct scalar is_not_finite(const struct component *c)
{
    return real_is_known(component_real(c, 0)) ? scalar_exact(false, 1) : scalar_unknown();
}

static void any_or_all(const struct step *step, const struct lane *lane)
{
    bool decisive = step->operation->op == IR_OP(Any), may_be = false, must_be = false;

    for (uint32_t k = 0; k < step->operands[0].type->count; k++) {
        struct bits bits = scalar_bits(lane_operand(lane, step, 0) + k, 1);

        may_be |= bits.unknown || bits.value == decisive;
        must_be |= !bits.unknown && bits.value == decisive;
    }
    *lane_result(lane, step) =
        decisive ? scalar_truth(may_be, !must_be) : scalar_truth(!must_be, may_be);
}

#define FLOATS(name, relations)                                                                    \
    {IR_OP(FOrd##name), compare_floats, .mode = (relations), .traits = DECIDES},                   \
    {                                                                                              \
        IR_OP(FUnord##name), compare_floats, .mode = (relations), .traits = DECIDES                \
    }
#define INTEGERS(name, relations)                                                                  \
    {IR_OP(U##name), compare_integers, .mode = (relations), .traits = DECIDES},                    \
    {                                                                                              \
        IR_OP(S##name), compare_integers, .mode = (relations) | IS_SIGNED, .traits = DECIDES       \
    }

const struct operation comparison_operations[] = {
    FLOATS(Equal, EQUAL),
    FLOATS(NotEqual, LESS | GREATER),
    FLOATS(LessThan, LESS),
    FLOATS(LessThanEqual, LESS | EQUAL),
    FLOATS(GreaterThan, GREATER),
    FLOATS(GreaterThanEqual, GREATER | EQUAL),
    INTEGERS(LessThan, LESS),
    INTEGERS(LessThanEqual, LESS | EQUAL),
    INTEGERS(GreaterThan, GREATER),
    INTEGERS(GreaterThanEqual, GREATER | EQUAL),
    {IR_OP(LogicalEqual), compare_integers, .mode = EQUAL},
    {IR_OP(LogicalNotEqual), compare_integers, .mode = LESS | GREATER},
    {IR_OP(IEqual), .move = compare_for_equality, .mode = IR_OP(LogicalEqual), .traits = DECIDES},
    {IR_OP(INotEqual), .move = compare_for_equality, .mode = IR_OP(LogicalNotEqual),
     .traits = DECIDES},
    {IR_OP(IsNan), is_not_finite},
    {IR_OP(IsInf), is_not_finite},
    {IR_OP(Any), .compute = any_or_all},
    {IR_OP(All), .compute = any_or_all},
    {0},
};
