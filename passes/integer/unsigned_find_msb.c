/* Lavapipe 26.2 searches the magnitude of an integer that was converted from a float, so FindSMsb
 * of a negative power of two is one too high. */
#include "passes/shared/expansions.h"

static ir_id rewrite_find(struct pass_context *pass, const struct ir_inst *find)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, find, 0);

    if (!ir_is_integer(pass_operand_scalar(pass, find)))
        return PASS_KEEP;
    return ir_build(b, IR_GLSL(FindUMsb), find->type, IR_LIST(pass_bits_unlike_sign(b, value)));
}

const struct pass pass_unsigned_find_msb = {
    .name = "unsigned-find-msb",
    .summary = "Finds a signed integer's most significant bit with the unsigned instruction.",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(FindSMsb)},
    .rewrite = rewrite_find,
};
