/* Skia avoids Atan2 on Imagination's drivers, which get it wrong. */
#include "passes/float/atan2.h"

#define PI 3.14159265358979323846

/* lesser / greater, of magnitudes. Two zeros give 0, and two infinities 1. */
static ir_id slope(struct ir_builder *b, ir_id lesser, ir_id greater)
{
    /* OpFDiv is precise only up to a divisor of 2^126 (Vulkan, "Precision of Individual
     * Operations"), so huge operands are scaled down. */
    ir_id is_huge = ir_with_number(b, IR_OP(FOrdGreaterThan), greater, 0x1p126);
    ir_id quarter = ir_number_like(b, greater, 0.25);
    ir_id scale = ir_select(b, is_huge, quarter, ir_number_like(b, greater, 1));

    b->exact = true;
    ir_id dividend = ir_multiply(b, lesser, scale);
    ir_id quotient = ir_binary(b, IR_OP(FDiv), dividend, ir_multiply(b, greater, scale));
    b->exact = false;

    ir_id are_equal = ir_binary(b, IR_OP(FOrdEqual), lesser, greater);
    return ir_select(b, are_equal, ir_unary(b, IR_GLSL(FSign), greater), quotient);
}

static ir_id reflect_if(struct ir_builder *b, ir_id condition, double whole, ir_id angle)
{
    return ir_select(b, condition, ir_subtract(b, ir_number_like(b, angle, whole), angle), angle);
}

/* The angle in the first octant, reflected about the diagonal and then about the y axis. */
static ir_id upper_angle(struct ir_builder *b, ir_id y, ir_id x)
{
    ir_id run = ir_unary(b, IR_GLSL(FAbs), x);
    ir_id is_steep = ir_binary(b, IR_OP(FOrdGreaterThan), y, run);
    ir_id lesser = ir_select(b, is_steep, run, y);
    ir_id greater = ir_select(b, is_steep, y, run);
    ir_id angle = ir_unary(b, IR_GLSL(Atan), slope(b, lesser, greater));

    angle = reflect_if(b, is_steep, PI / 2, angle);
    ir_id has_sign = ir_with_bits(b, IR_OP(SLessThan), ir_bitcast(b, IR_I32, x), 0);
    return reflect_if(b, has_sign, PI, angle);
}

static ir_id rewrite_atan2(struct pass_context *pass, const struct ir_inst *atan2)
{
    return pass_mirror_atan2(pass, atan2, upper_angle);
}

const struct pass pass_atan2_expand = {
    .name = "atan2-expand",
    .summary = "Computes atan2 with the one-argument atan and a choice of octant.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Atan2)},
    .rewrite = rewrite_atan2,
};
