/* Samsung's compiler mishandles an unsigned integer's equality with zero. Some front ends keep such
 * values in signed types, where the rewrite is as valid. https://crbug.com/543420711 */
#include "passes/pass.h"

static bool is_zero(const struct ir_builder *b, ir_id value)
{
    uint64_t bits;
    return ir_read_splat(b, value, &bits) && !bits;
}

static ir_id rewrite_equal(struct pass_context *pass, const struct ir_inst *equal)
{
    struct ir_builder *b = pass->builder;
    ir_id left = ir_argument(b, equal, 0), right = ir_argument(b, equal, 1);

    if (is_zero(b, right))
        return ir_build(b, IR_OP(ULessThan), equal->type,
                        IR_LIST(left, ir_constant_like(b, right, 1)));
    if (is_zero(b, left))
        return ir_build(b, IR_OP(UGreaterThan), equal->type,
                        IR_LIST(ir_constant_like(b, left, 1), right));
    return PASS_KEEP;
}

const struct pass pass_unsigned_compare_zero = {
    .name = "unsigned-compare-zero",
    .summary = "Tests an integer for zero as unsigned x < 1.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(IEqual)},
    .rewrite = rewrite_equal,
};
