/* Some games write NaN to a float colour target, from where blending and filters spread it over the
 * screen. A module does not show its targets' formats, so every float colour is treated. */
#include "passes/interface/outputs.h"
#include "passes/pass.h"

enum { MAGNITUDE = 0x7FFFFFFF, INFINITE = 0x7F800000 };

static ir_id zero_for_nan(struct pass_context *pass, ir_id colour)
{
    struct ir_builder *b = pass->builder;

    /* A 16-bit output may come without 16-bit arithmetic. */
    ir_id wide = ir_convert(b, IR_F32, colour);

    /* A driver that assumes there is no NaN may fold OpIsNan away, but not a test of the bits. */
    ir_id magnitude = ir_with_bits(b, IR_OP(BitwiseAnd), ir_bitcast(b, IR_U32, wide), MAGNITUDE);
    ir_id is_nan = ir_with_bits(b, IR_OP(UGreaterThan), magnitude, INFINITE);
    ir_id mended = ir_select(b, is_nan, ir_number_like(b, wide, 0), wide);
    return ir_convert(b, ir_scalar_of(b, colour), mended);
}

static bool zero_nan_outputs(struct pass_context *pass)
{
    return outputs_transform_on_exit(pass, IR_STAGE_FRAGMENT, NOT_BUILT_IN, zero_for_nan);
}

const struct pass pass_nan_output_zero = {
    .name = "nan-output-zero",
    .summary = "Turns NaN into 0 in a fragment shader's colours.",
    .class = PASS_ALTERING,
    .stages = IR_STAGE_FRAGMENT,
    .run = zero_nan_outputs,
};
