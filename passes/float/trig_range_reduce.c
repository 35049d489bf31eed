/* Vulkan promises a precise sine and cosine only from -pi to pi. Some games count on more, which
 * Intel's hardware does not give. The price is the precision of small negative angles. */
#include "ir/analysis/fast_math.h"
#include "passes/pass.h"

#define TURN 6.28318530717958647692

static ir_id rewrite_function(struct pass_context *pass, const struct ir_inst *function)
{
    struct ir_builder *b = pass->builder;
    ir_id angle = ir_argument(b, function, 0);
    enum ir_scalar scalar = pass_operand_scalar(pass, function);
    uint64_t bits;

    /* The compiler folds a constant angle with full precision. */
    if (!ir_is_float(scalar) || ir_read_constant(b, angle, 0, &bits))
        return PASS_KEEP;

    /* In 16 bits 2 pi is off by 0.002, and that error would grow with every period. */
    ir_id reduced = ir_with_number(b, IR_OP(FMod), ir_convert(b, IR_F32, angle), TURN);
    reduced = ir_convert(b, scalar, reduced);

    /* The remainder of -0 is 0, and a sine shows the difference. */
    if (function->op == IR_GLSL(Sin) && !ir_fast_math_allows(b, function, SpvFPFastMathModeNSZMask))
        reduced = ir_select(b, ir_with_number(b, IR_OP(FOrdEqual), angle, 0), angle, reduced);
    return ir_unary(b, function->op, reduced);
}

const struct pass pass_trig_range_reduce = {
    .name = "trig-range-reduce",
    .summary = "Reduces the angle of sin and cos to one turn.",
    .class = PASS_ALTERING,
    .triggers = {IR_GLSL(Sin), IR_GLSL(Cos)},
    .rewrite = rewrite_function,
};
