/* A game that computes one position with Fma in one shader, and with a product and a sum in
 * another, gets depths that differ. RADV splits Fma for Shadow of the Tomb Raider. */
#include "ir/decorations.h"
#include "ir/reach.h"
#include "passes/pass.h"

/* A precise Fma must stay one operation. FloatControls2 has its own way to say so. */
static bool is_precise(struct ir_module *module, ir_id result)
{
    const struct ir_decoration *mode =
        ir_find_decoration(module, result, SpvDecorationFPFastMathMode);

    if (mode)
        return !(ir_decoration_value(module, mode) &
                 (SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeFastMask));
    return ir_find_decoration(module, result, SpvDecorationNoContraction);
}

static ir_id rewrite_fma(struct ir_builder *b, const struct ir_inst *fma)
{
    if (!ir_is_float(ir_scalar_of(b, fma->type)) ||
        !(ir_reach_of(b->module, fma).stages & IR_STAGES_BEFORE_RASTERIZATION) ||
        is_precise(b->module, fma->result))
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
