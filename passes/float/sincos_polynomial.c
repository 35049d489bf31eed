/* Intel's sine and cosine are about as coarse as Vulkan allows, and Direct3D games count on more,
 * so DXVK computes its own there. Both widths use the 32-bit polynomials. */
#include "ir/analysis/fast_math.h"
#include "passes/pass.h"

#define QUARTER_TURN 1.57079632679489661923

/* A quarter turn in parts so short that their products with a count of turns are exact. */
static const double quarter_turn_parts[] = {0x1.92p0, 0x1.fb4p-12,
                                            QUARTER_TURN - 0x1.92p0 - 0x1.fb4p-12};

/* Taylor's series in x^2, from the highest term. Up to pi / 4 they are off by less than 2^-25. */
enum { TERMS = 5 };
static const double sine_over_x[TERMS] = {1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1};
static const double cosine[TERMS] = {1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1};

static ir_id polynomial(struct ir_builder *b, const double terms[TERMS], ir_id x)
{
    ir_id sum = ir_number_like(b, x, terms[0]);

    for (size_t i = 1; i < TERMS; i++)
        sum = ir_with_number(b, IR_OP(FAdd), ir_multiply(b, sum, x), terms[i]);
    return sum;
}

/* What is left of the angle after whole quarter turns. */
static ir_id reduce(struct ir_builder *b, ir_id angle, ir_id quarters)
{
    for (size_t i = 0; i < COUNT_OF(quarter_turn_parts); i++)
        angle =
            ir_subtract(b, angle, ir_with_number(b, IR_OP(FMul), quarters, quarter_turn_parts[i]));

    /* A huge angle leaves only rounding errors. The clamp keeps the polynomials within 1. */
    ir_id low = ir_number_like(b, angle, -1);
    return ir_ternary(b, IR_GLSL(FClamp), angle, low, ir_number_like(b, angle, 1));
}

/* Whether count modulo period is at least period / 2. In floats, because an integer may overflow.
 */
static ir_id is_in_second_half(struct ir_builder *b, ir_id count, double period)
{
    ir_id phase = ir_unary(b, IR_GLSL(Fract), ir_with_number(b, IR_OP(FMul), count, 1 / period));
    return ir_with_number(b, IR_OP(FOrdGreaterThanEqual), phase, 0.5);
}

static ir_id rewrite_function(struct pass_context *pass, const struct ir_inst *function)
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar scalar = pass_operand_scalar(pass, function);

    if (scalar != IR_F16 && scalar != IR_F32)
        return PASS_KEEP;

    /* The reduction turns -0 into 0, and its clamp may turn a NaN into a number. */
    if (!ir_fast_math_allows(b, function, IR_ASSUMES_NO_SPECIAL_VALUES))
        return pass_refuse(pass, "the shader preserves signed zeros, infinities or NaNs");
    ir_id angle = ir_convert(b, IR_F32, ir_argument(b, function, 0));

    b->exact = true;
    ir_id quarters =
        ir_unary(b, IR_GLSL(RoundEven), ir_with_number(b, IR_OP(FMul), angle, 1 / QUARTER_TURN));
    ir_id x = reduce(b, angle, quarters);
    if (function->op == IR_GLSL(Cos))
        quarters = ir_with_number(b, IR_OP(FAdd), quarters, 1);
    ir_id takes_cosine = is_in_second_half(b, quarters, 2);
    ir_id is_negated = is_in_second_half(b, quarters, 4);
    b->exact = false;

    /* Each quarter turn moves on through sin x, cos x, -sin x and -cos x. */
    ir_id square = ir_multiply(b, x, x);
    ir_id sine = ir_multiply(b, x, polynomial(b, sine_over_x, square));
    ir_id value = ir_select(b, takes_cosine, polynomial(b, cosine, square), sine);
    ir_id negated = ir_unary(b, IR_OP(FNegate), value);
    return ir_convert(b, scalar, ir_select(b, is_negated, negated, value));
}

const struct pass pass_sincos_polynomial = {
    .name = "sincos-polynomial",
    .summary = "Computes sin and cos with a range reduction and a polynomial.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Sin), IR_GLSL(Cos)},
    .rewrite = rewrite_function,
};
