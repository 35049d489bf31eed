/* Lavapipe 26.2 compiles 16-bit transcendental functions into calls of the C library, and jumps to
 * address 0 in a program that has not loaded it. */
#include "passes/shared/widen.h"

static ir_id rewrite_function(struct pass_context *pass, const struct ir_inst *function)
{
    return pass_widen(pass->builder, function, 0, function->argument_count);
}

const struct pass pass_widen_f16_math = {
    .name = "widen-f16-math",
    .summary = "Computes 16-bit trigonometric, hyperbolic and exponential functions in 32 bits.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Sin), IR_GLSL(Cos), IR_GLSL(Tan), IR_GLSL(Asin), IR_GLSL(Acos),
                 IR_GLSL(Atan), IR_GLSL(Atan2), IR_GLSL(Sinh), IR_GLSL(Cosh), IR_GLSL(Tanh),
                 IR_GLSL(Asinh), IR_GLSL(Acosh), IR_GLSL(Atanh), IR_GLSL(Pow), IR_GLSL(Exp),
                 IR_GLSL(Exp2), IR_GLSL(Log), IR_GLSL(Log2)},
    .capabilities = {SpvCapabilityFloat16},
    .rewrite = rewrite_function,
};
