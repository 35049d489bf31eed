/* A game that computes one position with Fma in one shader, and with a product and a sum in
 * another, gets depths that differ. RADV splits Fma for Shadow of the Tomb Raider. */
#include "ir/analysis/fast_math.h"
#include "ir/analysis/reach.h"
#include "passes/pass.h"

static ir_id rewrite_fma(struct pass_context *pass, const struct ir_inst *fma)
{
    struct ir_builder *b = pass->builder;

    /* An Fma that may not be contracted must stay one operation (GLSL.std.450, Fma). */
    if (!(ir_reach_of(b->module, fma).stages & IR_STAGES_BEFORE_RASTERIZATION) ||
        !ir_is_float(pass_operand_scalar(pass, fma)) ||
        !ir_fast_math_allows(b, fma, SpvFPFastMathModeAllowContractMask))
        return PASS_KEEP;
    ir_id product = ir_multiply(b, ir_argument(b, fma, 0), ir_argument(b, fma, 1));
    return ir_add(b, product, ir_argument(b, fma, 2));
}

const struct pass pass_split_fma = {
    .name = "split-fma",
    .summary = "Computes fma as a product and a sum in the stages before rasterization.",
    .class = PASS_PRECISE,
    .triggers = {IR_GLSL(Fma)},
    .rewrite = rewrite_fma,
};
