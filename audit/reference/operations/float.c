/* Float arithmetic, component by component. A formula is the one from which Vulkan has the
 * instruction inherit its precision. */
#include "audit/reference/operations/operation.h"
#include "audit/reference/values/elementary.h"

static struct scalar result_of(const struct component *c, struct real x)
{
    return step_scalar(c->step, x, step_result_width(c->step));
}

static struct scalar apply_unary(const struct component *c)
{
    return result_of(c, c->step->operation->unary(c->step->precision, component_real(c, 0)));
}

static struct scalar apply_binary(const struct component *c)
{
    return result_of(c, c->step->operation->binary(c->step->precision, component_real(c, 0),
                                                   component_real(c, 1)));
}

static struct scalar apply_ternary(const struct component *c)
{
    return result_of(c, c->step->operation->ternary(c->step->precision, component_real(c, 0),
                                                    component_real(c, 1), component_real(c, 2)));
}

static struct scalar apply_rounding(const struct component *c)
{
    return result_of(c, real_map(c->step->operation->rounding, component_real(c, 0)));
}

static struct scalar multiply(const struct component *c)
{
    return result_of(
        c, scalar_is_twin(c->x[0], c->x[1])
               ? real_square(c->step->precision, component_real(c, 0))
               : real_multiply(c->step->precision, component_real(c, 0), component_real(c, 1)));
}

/* --- Without error --- */

static struct real negate(const struct precision *p, struct real x)
{
    (void)p;
    return real_negate(x);
}

static struct real absolute(const struct precision *p, struct real x)
{
    (void)p;
    return real_absolute(x);
}

static struct real minimum(const struct precision *p, struct real x, struct real y)
{
    (void)p;
    return real_is_known(x) && real_is_known(y) ? real_min(x, y) : REAL_UNKNOWN;
}

static struct real maximum(const struct precision *p, struct real x, struct real y)
{
    return real_negate(minimum(p, real_negate(x), real_negate(y)));
}

static struct real clamp(const struct precision *p, struct real x, struct real least,
                         struct real greatest)
{
    bool may_be_crossed = least.high > greatest.low;

    return may_be_crossed ? REAL_UNKNOWN : minimum(p, maximum(p, x, least), greatest);
}

static struct real step_function(const struct precision *p, struct real edge, struct real x)
{
    (void)p;
    if (!real_is_known(edge) || !real_is_known(x))
        return REAL_UNKNOWN;
    return real_between(x.low >= edge.high, x.high >= edge.low);
}

static double sign_of(double x)
{
    return (x > 0) - (x < 0);
}

static double round_to_even(double x)
{
    return x - remainder(x, 1);
}

/* A half may go either way. */
static struct real round_to_nearest(const struct precision *p, struct real x)
{
    (void)p;
    return real_between(ceil(x.low - 0.5), floor(x.high + 0.5));
}

/* --- With error --- */

static struct real fraction(const struct precision *p, struct real x)
{
    if (!real_is_known(x))
        return REAL_UNKNOWN;
    if (floor(x.low) != floor(x.high))
        return real_between(0, 1);
    return real_clamp(real_subtract(p, x, real_exact(floor(x.low))), 0, 1);
}

/* The quotient's error can take the result to the other end of its range, and a little beyond. */
static struct real remainder_by(const struct precision *p, double (*rounding)(double),
                                struct real x, struct real y)
{
    struct real quotient = real_map(rounding, real_divide(p, x, y));

    return real_subtract(p, x, real_multiply(p, y, quotient));
}

static struct real truncated_remainder(const struct precision *p, struct real x, struct real y)
{
    return remainder_by(p, trunc, x, y);
}

static struct real floored_remainder(const struct precision *p, struct real x, struct real y)
{
    return remainder_by(p, floor, x, y);
}

static struct real scaled(const struct precision *p, struct real x, double factor)
{
    return real_multiply(p, x, real_within(p, factor, factor, 1, 0));
}

static struct real radians(const struct precision *p, struct real x)
{
    return scaled(p, x, REAL_PI / 180);
}

static struct real degrees(const struct precision *p, struct real x)
{
    return scaled(p, x, 180 / REAL_PI);
}

static struct real multiply_add(const struct precision *p, struct real x, struct real y,
                                struct real z)
{
    return real_add(p, real_multiply(p, x, y), z);
}

/* Drivers use x + (y - x) * a as often as the formula itself. */
static struct real mix(const struct precision *p, struct real x, struct real y, struct real a)
{
    struct real weighted =
        multiply_add(p, x, real_subtract(p, real_exact(1), a), real_multiply(p, y, a));

    return real_hull(weighted, multiply_add(p, real_subtract(p, y, x), a, x));
}

static struct real hermite(const struct precision *p, double t)
{
    struct real x = real_exact(t);

    return real_multiply(p, real_square(p, x), multiply_add(p, real_exact(-2), x, real_exact(3)));
}

static struct real smooth_step(const struct precision *p, struct real edge0, struct real edge1,
                               struct real x)
{
    struct real t = real_divide(p, real_subtract(p, x, edge0), real_subtract(p, edge1, edge0));

    if (edge0.high >= edge1.low || !real_is_known(t))
        return REAL_UNKNOWN;
    t = real_clamp(t, 0, 1);
    return real_hull(hermite(p, t.low), hermite(p, t.high));
}

static struct real quantize(const struct precision *p, struct real x)
{
    (void)p;
    return real_round_outward(&half_precision, x);
}

/* --- Exponents and fractions --- */

/* A driver may build the power of two and multiply, or add to the exponent's bits. */
static struct scalar load_exponent(const struct component *c)
{
    const struct precision *p = c->step->precision;
    struct real x = component_real(c, 0);
    uint64_t bits;

    if (!scalar_decide(c->x[1], step_width(c->step, 1), &bits))
        return scalar_unknown();

    double factor = ldexp(1, (int)MIN(MAX(sign_extend(bits, step_width(c->step, 1)), -999), 999));
    if (factor > p->greatest)
        return scalar_unknown();
    struct real product = real_between(x.low * factor, x.high * factor);
    product = real_round_outward(p, product);
    return result_of(c, factor < p->least_normal ? real_hull(product, real_exact(0)) : product);
}

static void split_whole(const struct step *step, struct real x, unsigned width,
                        struct scalar parts[2])
{
    struct real whole = real_map(trunc, x);

    parts[0] = step_scalar(step,
                           whole.low == whole.high ? real_subtract(step->precision, x, whole)
                           : real_is_known(x)      ? real_between(-(x.low < 0), x.high > 0)
                                                   : REAL_UNKNOWN,
                           width);
    parts[1] = step_scalar(step, whole, width);
}

static void split_exponent(const struct step *step, struct real x, unsigned width,
                           struct scalar parts[2])
{
    int low, high;
    struct real significand = real_between(frexp(x.low, &low), frexp(x.high, &high));
    bool is_decided = real_is_known(x) && low == high && sign_of(x.low) == sign_of(x.high);

    parts[0] = is_decided ? step_scalar(step, significand, width) : scalar_unknown();
    parts[1] = is_decided ? scalar_exact((uint64_t)(int64_t)low, 64) : scalar_unknown();
}

/* Modf and Frexp. `second` may be where the result goes on, as it does in a structure. */
static void split(const struct step *step, const struct lane *lane, struct scalar *second,
                  const struct type *second_type)
{
    for (uint32_t k = 0; k < MIN(step->operands[0].type->count, IR_COMPONENT_LIMIT); k++) {
        struct scalar parts[2];

        (step->operation->mode ? split_exponent : split_whole)(step, step_real(step, lane, 0, k),
                                                               step_width(step, 0), parts);
        if (step->operation->mode)
            parts[1].bits = scalar_bits(&parts[1], width_of(second_type->scalar));
        for (uint32_t i = 0; i < 2; i++) {
            scalar_take_history(&parts[i], lane_operand(lane, step, 0) + k);
            parts[i].origin = parts[i].cause && parts[i].origin ? parts[i].origin : step->number;
        }
        lane_result(lane, step)[k] = parts[0];
        second[k] = parts[1];
    }
}

static void split_into_struct(const struct step *step, const struct lane *lane)
{
    const struct type *type = step->result.type;

    if (type->kind == TYPE_STRUCT && type->length == 2 &&
        type->members[1].first <= IR_COMPONENT_LIMIT)
        split(step, lane, lane_result(lane, step) + type->members[1].first, type->members[1].type);
}

static void split_through_pointer(const struct step *step, struct lane *lane)
{
    struct scalar second[IR_COMPONENT_LIMIT];

    split(step, lane, second, step->operands[1].type->element);
    access_store(step, lane, lane_operand(lane, step, 1), second,
                 MIN(step->operands[0].type->count, IR_COMPONENT_LIMIT));
}

enum { SPLITS_WHOLE, SPLITS_EXPONENT };

#define UNARY(function) apply_unary, .unary = function
#define BINARY(function) apply_binary, .binary = function
#define TERNARY(function) apply_ternary, .ternary = function
#define ROUNDING(function) apply_rounding, .rounding = function

const struct operation float_operations[] = {
    {IR_OP(FMul), multiply},
    {IR_OP(FAdd), BINARY(real_add)},
    {IR_OP(FSub), BINARY(real_subtract)},
    {IR_OP(FDiv), BINARY(real_divide)},
    {IR_OP(FNegate), UNARY(negate)},
    {IR_OP(FRem), BINARY(truncated_remainder)},
    {IR_OP(FMod), BINARY(floored_remainder)},
    {IR_OP(VectorTimesScalar), multiply},
    {IR_OP(MatrixTimesScalar), multiply},
    {IR_OP(QuantizeToF16), UNARY(quantize)},
    {IR_OP(FmaKHR), TERNARY(multiply_add)},
    {IR_GLSL(Fma), TERNARY(multiply_add)},

    {IR_GLSL(FAbs), UNARY(absolute)},
    {IR_GLSL(FSign), ROUNDING(sign_of)},
    {IR_GLSL(Floor), ROUNDING(floor)},
    {IR_GLSL(Ceil), ROUNDING(ceil)},
    {IR_GLSL(Trunc), ROUNDING(trunc)},
    {IR_GLSL(RoundEven), ROUNDING(round_to_even)},
    {IR_GLSL(Round), UNARY(round_to_nearest)},
    {IR_GLSL(Fract), UNARY(fraction)},

    /* The N forms may assume as well that no operand is a NaN. */
    {IR_GLSL(FMin), BINARY(minimum)},
    {IR_GLSL(NMin), BINARY(minimum)},
    {IR_GLSL(FMax), BINARY(maximum)},
    {IR_GLSL(NMax), BINARY(maximum)},
    {IR_GLSL(FClamp), TERNARY(clamp)},
    {IR_GLSL(NClamp), TERNARY(clamp)},
    {IR_GLSL(FMix), TERNARY(mix)},
    {IR_GLSL(Step), BINARY(step_function)},
    {IR_GLSL(SmoothStep), TERNARY(smooth_step)},

    {IR_GLSL(Sqrt), UNARY(real_sqrt)},
    {IR_GLSL(InverseSqrt), UNARY(real_inverse_sqrt)},
    {IR_GLSL(Exp), UNARY(real_exp)},
    {IR_GLSL(Exp2), UNARY(real_exp2)},
    {IR_GLSL(Log), UNARY(real_log)},
    {IR_GLSL(Log2), UNARY(real_log2)},
    {IR_GLSL(Pow), BINARY(real_pow)},

    {IR_GLSL(Radians), UNARY(radians)},
    {IR_GLSL(Degrees), UNARY(degrees)},
    {IR_GLSL(Sin), UNARY(real_sin)},
    {IR_GLSL(Cos), UNARY(real_cos)},
    {IR_GLSL(Tan), UNARY(real_tan)},
    {IR_GLSL(Asin), UNARY(real_asin)},
    {IR_GLSL(Acos), UNARY(real_acos)},
    {IR_GLSL(Atan), UNARY(real_atan)},
    {IR_GLSL(Atan2), BINARY(real_atan2)},
    {IR_GLSL(Sinh), UNARY(real_sinh)},
    {IR_GLSL(Cosh), UNARY(real_cosh)},
    {IR_GLSL(Tanh), UNARY(real_tanh)},
    {IR_GLSL(Asinh), UNARY(real_asinh)},
    {IR_GLSL(Acosh), UNARY(real_acosh)},
    {IR_GLSL(Atanh), UNARY(real_atanh)},

    {IR_GLSL(Ldexp), load_exponent},
    {IR_GLSL(ModfStruct), .move = split_into_struct, .mode = SPLITS_WHOLE},
    {IR_GLSL(FrexpStruct), .move = split_into_struct, .mode = SPLITS_EXPONENT},
    {IR_GLSL(Modf), .execute = split_through_pointer, .mode = SPLITS_WHOLE, .uses = USE_WRITTEN},
    {IR_GLSL(Frexp), .execute = split_through_pointer, .mode = SPLITS_EXPONENT,
     .uses = USE_WRITTEN},
    {0},
};
