/* An integer division by zero, or of the lowest integer by -1, is undefined behaviour. This gives
 * WGSL's results: the dividend, and a remainder of 0. Direct3D's would be all ones. */
#include "ir/builder/guards.h"
#include "passes/pass.h"

enum { DIVIDEND, DIVISOR };

static ir_id rewrite_division(struct pass_context *pass, const struct ir_inst *division)
{
    struct ir_builder *b = pass->builder;
    ir_id dividend = ir_argument(b, division, DIVIDEND),
          divisor = ir_argument(b, division, DIVISOR);
    bool is_signed = division->op != IR_OP(UDiv) && division->op != IR_OP(UMod);

    if (!ir_is_integer(pass_operand_scalar(pass, division)))
        return PASS_KEEP;
    return pass_set_operand(b, division, DIVISOR, ir_safe_divisor(b, is_signed, dividend, divisor));
}

const struct pass pass_safe_int_divide = {
    .name = "safe-int-divide",
    .summary = "Divides by 1 where an integer divisor is 0 or the quotient would overflow.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(UDiv), IR_OP(UMod), IR_OP(SDiv), IR_OP(SRem), IR_OP(SMod)},
    .rewrite = rewrite_division,
};
