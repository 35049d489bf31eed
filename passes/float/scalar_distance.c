/* A driver turns the distance between scalars into its own absolute value, out of the reach of
 * float-abs-bits. https://crbug.com/500099471 */
#include "passes/pass.h"

static ir_id rewrite_distance(struct pass_context *pass, const struct ir_inst *distance)
{
    struct ir_builder *b = pass->builder;
    ir_id from = ir_argument(b, distance, 0), to = ir_argument(b, distance, 1);

    if (!ir_is_float(ir_scalar_of(b, from)) || ir_components(b, from) > 1)
        return PASS_KEEP;
    return ir_unary(b, IR_GLSL(FAbs), ir_subtract(b, from, to));
}

const struct pass pass_scalar_distance = {
    .name = "scalar-distance",
    .summary = "Computes the distance between scalars as the absolute value of their difference.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Distance)},
    .rewrite = rewrite_distance,
};
