/* SwiftShader's Atan2 is half a turn off where y is -0. */
#include "passes/float/atan2.h"

static ir_id upper_angle(struct ir_builder *b, ir_id y, ir_id x)
{
    return ir_binary(b, IR_GLSL(Atan2), y, x);
}

static ir_id rewrite_atan2(struct pass_context *pass, const struct ir_inst *atan2)
{
    return pass_mirror_atan2(pass, atan2, upper_angle);
}

const struct pass pass_atan2_signed_zero = {
    .name = "atan2-signed-zero",
    .summary = "Computes atan2 of y's magnitude, and gives the angle y's sign bit.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Atan2)},
    .rewrite = rewrite_atan2,
};
