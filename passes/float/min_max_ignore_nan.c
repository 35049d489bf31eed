/* FMin, FMax and FClamp may return a NaN operand. Most hardware returns the other one, and games
 * come to rely on that until a compiler folds max(x, 0) to x. RADV has this cure as
 * radv_force_nan_preserve_min_max, for DOOM: The Dark Ages. */
#include "ir/analysis/fast_math.h"
#include "ir/decorations.h"
#include "passes/precision/float_controls.h"
#include "passes/shared/trinary.h"

/* Builds `op` as a part of `old`. An explicit NotNaN would let the driver disregard NaNs again. */
static ir_id build_for(struct pass_context *pass, const struct ir_inst *old, ir_op op,
                       struct ir_list operands)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_build(b, op, old->type, operands);

    if (ir_has_explicit_fast_math(b, old)) {
        ir_decorate(b->module, value, SpvDecorationFPFastMathMode,
                    IR_LIST(ir_fast_math_of(b, old)));
        float_controls_withhold(pass, ir_def(b->module, value), SpvFPFastMathModeNotNaNMask);
    }
    return value;
}

static ir_id rewrite_trinary(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    enum pass_trinary kind = pass_trinary_of(b, inst);

    if (!kind)
        return PASS_KEEP;
    ir_id x = ir_argument(b, inst, 2), y = ir_argument(b, inst, 3), z = ir_argument(b, inst, 4);
    ir_op op = kind == PASS_FMAX3 ? IR_GLSL(NMax) : IR_GLSL(NMin);
    ir_id pair = build_for(pass, inst, op, IR_LIST(x, y));

    if (kind != PASS_FMID3)
        return build_for(pass, inst, op, IR_LIST(pair, z));
    ir_id greater = build_for(pass, inst, IR_GLSL(NMax), IR_LIST(x, y));
    ir_id capped = build_for(pass, inst, IR_GLSL(NMin), IR_LIST(greater, z));
    return build_for(pass, inst, IR_GLSL(NMax), IR_LIST(pair, capped));
}

static ir_id rewrite_min_max(struct pass_context *pass, const struct ir_inst *inst)
{
    if (!ir_is_float(ir_scalar_of(pass->builder, inst->type)))
        return PASS_KEEP;
    if (inst->op == IR_OP(ExtInst))
        return rewrite_trinary(pass, inst);
    ir_op op = inst->op == IR_GLSL(FMin)   ? IR_GLSL(NMin)
               : inst->op == IR_GLSL(FMax) ? IR_GLSL(NMax)
                                           : IR_GLSL(NClamp);
    return build_for(pass, inst, op, ir_arguments_from(inst, 0));
}

const struct pass pass_min_max_ignore_nan = {
    .name = "min-max-ignore-nan",
    .summary = "Makes min, max and clamp return the operand that is not NaN.",
    .class = PASS_DEFINING,
    .not_in_safe = true,
    .triggers = {IR_GLSL(FMin), IR_GLSL(FMax), IR_GLSL(FClamp), IR_OP(ExtInst)},
    .rewrite = rewrite_min_max,
};
