/* A driver turns the length of a scalar into its own absolute value, out of the reach of
 * float-abs-bits. Others square it, which overflows. https://crbug.com/500099471 */
#include "passes/pass.h"

static ir_id rewrite_length(struct pass_context *pass, const struct ir_inst *length)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, length, 0);

    if (!ir_is_float(ir_scalar_of(b, value)) || ir_components(b, value) > 1)
        return PASS_KEEP;
    return ir_unary(b, IR_GLSL(FAbs), value);
}

const struct pass pass_scalar_length = {
    .name = "scalar-length",
    .summary = "Computes the length of a scalar as its absolute value.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Length)},
    .rewrite = rewrite_length,
};
