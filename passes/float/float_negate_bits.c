/* Some optimisers miscompile float negation, but leave integer operations on the same bits alone.
 * https://crbug.com/448294721 */
#include "passes/float/sign_bit.h"

static ir_id rewrite_negate(struct pass_context *pass, const struct ir_inst *negate)
{
    return pass_change_sign(pass, negate, SIGN_FLIP);
}

const struct pass pass_float_negate_bits = {
    .name = "float-negate-bits",
    .summary = "Negates a float by flipping its sign bit.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(FNegate)},
    .rewrite = rewrite_negate,
};
