/* A game that computes one position with Fma in one shader, and with a product and a sum in
 * another, gets depths that differ. RADV splits Fma for Shadow of the Tomb Raider. */
#include "ir/analysis/reach.h"
#include "ir/decorations.h"
#include "passes/pass.h"

/* A precise Fma must stay one operation. FloatControls2 has two more ways to say so. */
static bool is_precise(struct ir_builder *b, const struct ir_inst *fma)
{
    const struct ir_decoration *mode =
        ir_find_decoration(b->module, fma->result, SpvDecorationFPFastMathMode);

    if (mode)
        return !(ir_decoration_value(b->module, mode) &
                 (SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeFastMask));
    return ir_find_decoration(b->module, fma->result, SpvDecorationNoContraction) ||
           ir_reach_of(b->module, fma).forbid_contraction & ir_width(ir_scalar_of(b, fma->type));
}

static ir_id rewrite_fma(struct pass_context *pass, const struct ir_inst *fma)
{
    struct ir_builder *b = pass->builder;

    if (!(ir_reach_of(b->module, fma).stages & IR_STAGES_BEFORE_RASTERIZATION) ||
        !ir_is_float(pass_operand_scalar(pass, fma)) || is_precise(b, fma))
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
