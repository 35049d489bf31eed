/* Some optimisers miscompile a float's absolute value, but leave integer operations on the same
 * bits alone. https://crbug.com/448294721 */
#include "passes/float/sign_bit.h"

static ir_id rewrite_abs(struct pass_context *pass, const struct ir_inst *abs)
{
    return pass_change_sign(pass, abs, SIGN_CLEAR);
}

const struct pass pass_float_abs_bits = {
    .name = "float-abs-bits",
    .summary = "Takes a float's absolute value by clearing its sign bit.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(FAbs)},
    .rewrite = rewrite_abs,
};
