/* The operators. WGSL #arithmetic-expr, #bit-expr, #comparison-expr and #logical-expr. */
#include "wgsl/builtins/rows.h"

#include <math.h>

static union wgsl_part integer(int64_t value)
{
    return (union wgsl_part){.integer = value};
}

static union wgsl_part add(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_add(fold, x[0], x[1]);
}

static union wgsl_part subtract(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_subtract(fold, x[0], x[1]);
}

static union wgsl_part multiply(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    return wgsl_multiply(fold, x[0], x[1]);
}

/* A vector is one row on the left, and one column on the right. */
static void multiply_matrices(const struct wgsl_fold *fold, union wgsl_part *result)
{
    const struct wgsl_type *left = wgsl_operand_type(fold, 0), *right = wgsl_operand_type(fold, 1);
    unsigned rows = left->kind == WGSL_TYPE_MATRIX ? left->rows : 1;

    for (unsigned column = 0; column < right->columns; column++) {
        for (unsigned row = 0; row < rows; row++)
            *result++ = wgsl_dot(fold, wgsl_operand_parts(fold, 0) + row, rows,
                                 wgsl_operand_parts(fold, 1) + column * right->rows, right->rows);
    }
}

static void check_divisor(const struct wgsl_fold *fold)
{
    const struct wgsl_constant *divisor = wgsl_known(fold, 1);

    for (unsigned i = 0; divisor && wgsl_is_integer(fold->scalar) && i < divisor->type->rows; i++) {
        if (!divisor->parts[i].integer)
            wgsl_fail(fold->reporter, fold->expression->operands[1]->span,
                      "an integer cannot be divided by zero");
    }
}

static union wgsl_part divide(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    if (wgsl_is_float(fold->scalar))
        return wgsl_real(fold, x[0].real / x[1].real);
    if (x[1].integer == -1 && x[0].integer == (fold->scalar == WGSL_I32 ? INT32_MIN : INT64_MIN))
        wgsl_fail_range(fold, fold->scalar);
    return integer(x[0].integer / x[1].integer);
}

static union wgsl_part remainder_of(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    union wgsl_part quotient = divide(fold, x);

    if (wgsl_is_float(fold->scalar))
        quotient.real = trunc(quotient.real);
    return wgsl_subtract(fold, x[0], wgsl_multiply(fold, x[1], quotient));
}

static union wgsl_part negate(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    if (wgsl_is_float(fold->scalar))
        return wgsl_real(fold, -x[0].real);
    /* The most negative integer is its own negation, even if it is abstract. */
    return x[0].integer == INT64_MIN ? x[0] : wgsl_subtract(fold, integer(0), x[0]);
}

static union wgsl_part invert(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    int64_t ones = fold->scalar == WGSL_BOOL  ? 1
                   : fold->scalar == WGSL_U32 ? UINT32_MAX
                                              : INT64_C(-1);
    return integer(x[0].integer ^ ones);
}

static union wgsl_part combine_bits(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    enum wgsl_operator op = fold->expression->op;

    if (op == WGSL_AND || op == WGSL_SHORT_AND)
        return integer(x[0].integer & x[1].integer);
    return integer(op == WGSL_XOR ? x[0].integer ^ x[1].integer : x[0].integer | x[1].integer);
}

static void check_shift(const struct wgsl_fold *fold)
{
    if (fold->scalar != WGSL_ABSTRACT_INT)
        wgsl_check_range(fold, 1, "the number of bits to shift", 0, 31);
}

static int64_t shifted_right(int64_t value, int64_t count)
{
    return value < 0 ? ~(~value >> MIN(count, 63)) : value >> MIN(count, 63);
}

static union wgsl_part shift(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    int64_t value = x[0].integer, count = x[1].integer;

    if (fold->expression->op == WGSL_SHIFT_RIGHT)
        return integer(shifted_right(value, count));
    int64_t result = count < 64 ? (int64_t)((uint64_t)value << count) : 0;
    if (shifted_right(result, count) != value || !wgsl_fit_integer(fold->scalar, result))
        wgsl_fail_range(fold, fold->scalar);
    return integer(result);
}

static union wgsl_part compare(const struct wgsl_fold *fold, const union wgsl_part *x)
{
    enum { BELOW = 1, SAME = 2, ABOVE = 4 };
    static const uint8_t outcomes[] = {
        [WGSL_EQUAL] = SAME,    [WGSL_NOT_EQUAL] = BELOW | ABOVE,
        [WGSL_LESS] = BELOW,    [WGSL_LESS_EQUAL] = BELOW | SAME,
        [WGSL_GREATER] = ABOVE, [WGSL_GREATER_EQUAL] = ABOVE | SAME,
    };
    int outcome = wgsl_less(fold, x[0], x[1]) ? BELOW : wgsl_less(fold, x[1], x[0]) ? ABOVE : SAME;

    return integer((outcomes[fold->expression->op] & outcome) != 0);
}

/* clang-format off */
#define SUM(real, whole, fold) ROWS( \
    {{T, T},     T,   NUMBERS, OPS(real, whole, whole),               .each = fold}, \
    {{VN, S},    VN,  NUMBERS, OPS(real, whole, whole), LOWER(SPLAT), .each = fold}, \
    {{S, VN},    VN,  NUMBERS, OPS(real, whole, whole), LOWER(SPLAT), .each = fold}, \
    {{MCN, MCN}, MCN, FLOATS,  OP(real),            LOWER(BY_COLUMN), .each = fold})
#define DIVISION(real, i32, u32, fold) ROWS( \
    {{T, T},  T,  NUMBERS, OPS(real, i32, u32), LOWER(DIVIDE), .each = fold, .check = check_divisor}, \
    {{VN, S}, VN, NUMBERS, OPS(real, i32, u32), LOWER(DIVIDE), .each = fold, .check = check_divisor}, \
    {{S, VN}, VN, NUMBERS, OPS(real, i32, u32), LOWER(DIVIDE), .each = fold, .check = check_divisor})
#define BITWISE(name) ROWS( \
    {{T, T}, T, INTS | ONLY(BOOL), \
     {0, IR_OP(Bitwise##name), IR_OP(Bitwise##name), IR_OP(Logical##name)}, .each = combine_bits})
#define SHIFT(i32, u32) ROWS( \
    {{T, PATTERN(T_U32)}, T, INTS, {0, IR_OP(i32), IR_OP(u32)}, LOWER(SHIFT), .each = shift, \
     .check = check_shift})
#define EQUALITY(real, name) ROWS( \
    {{T, T}, T_BOOL, SCALARS, {IR_OP(real), IR_OP(I##name), IR_OP(I##name), IR_OP(Logical##name)}, \
     .each = compare})
#define ORDER(name) ROWS({{T, T}, T_BOOL, NUMBERS, OPS(FOrd##name, S##name, U##name), .each = compare})
#define SHORT_CIRCUIT(name) ROWS( \
    {{BOOL, BOOL}, BOOL, ONLY(BOOL), OP(name), LOWER(SHORT_CIRCUIT), .each = combine_bits})

const struct wgsl_builtin wgsl_operators[WGSL_OPERATOR_COUNT] = {
    [WGSL_ADD] = SUM(FAdd, IAdd, add),
    [WGSL_SUBTRACT] = SUM(FSub, ISub, subtract),
    [WGSL_MULTIPLY] = ROWS(
        {{T, T},     T,   NUMBERS, OPS(FMul, IMul, IMul),                            .each = multiply},
        {{VN, S},    VN,  NUMBERS, OPS(VectorTimesScalar, IMul, IMul), LOWER(SCALE), .each = multiply},
        {{S, VN},    VN,  NUMBERS, OPS(VectorTimesScalar, IMul, IMul), LOWER(SCALE), .each = multiply},
        {{MCN, VC},  VN,  FLOATS,  OP(MatrixTimesVector), .whole = multiply_matrices},
        {{VN, MCN},  VC,  FLOATS,  OP(VectorTimesMatrix), .whole = multiply_matrices},
        {{MKN, MCK}, MCN, FLOATS,  OP(MatrixTimesMatrix), .whole = multiply_matrices},
        {{MCN, S},   MCN, FLOATS,  OP(MatrixTimesScalar),                 .each = multiply},
        {{S, MCN},   MCN, FLOATS,  OP(MatrixTimesScalar), LOWER(SWAPPED), .each = multiply}),
    [WGSL_DIVIDE] = DIVISION(FDiv, SDiv, UDiv, divide),
    [WGSL_REMAINDER] = DIVISION(FRem, SRem, UMod, remainder_of),
    [WGSL_AND] = BITWISE(And),
    [WGSL_OR] = BITWISE(Or),
    [WGSL_XOR] = ROWS({{T, T}, T, INTS, OP(BitwiseXor), .each = combine_bits}),
    [WGSL_SHIFT_LEFT] = SHIFT(ShiftLeftLogical, ShiftLeftLogical),
    [WGSL_SHIFT_RIGHT] = SHIFT(ShiftRightArithmetic, ShiftRightLogical),
    [WGSL_EQUAL] = EQUALITY(FOrdEqual, Equal),
    [WGSL_NOT_EQUAL] = EQUALITY(FUnordNotEqual, NotEqual),
    [WGSL_LESS] = ORDER(LessThan),
    [WGSL_LESS_EQUAL] = ORDER(LessThanEqual),
    [WGSL_GREATER] = ORDER(GreaterThan),
    [WGSL_GREATER_EQUAL] = ORDER(GreaterThanEqual),
    [WGSL_SHORT_AND] = SHORT_CIRCUIT(LogicalAnd),
    [WGSL_SHORT_OR] = SHORT_CIRCUIT(LogicalOr),
    [WGSL_NEGATE] = ROWS({{T}, T, SIGNED_NUMBERS, {IR_OP(FNegate), IR_OP(SNegate)}, .each = negate}),
    [WGSL_NOT] = ROWS({{T}, T, ONLY(BOOL), OP(LogicalNot), .each = invert}),
    [WGSL_COMPLEMENT] = ROWS({{T}, T, INTS, OP(Not), .each = invert}),
};
/* clang-format on */
