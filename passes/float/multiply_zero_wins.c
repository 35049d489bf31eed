/* In Direct3D 9 a product with a zero factor is zero, even if the other is infinite or NaN, and its
 * games rely on that. Each factor is zeroed where the other is zero:
 *
 *     x * y  ->  (y == 0 ? 0 : x) * (x == 0 ? 0 : y)
 *
 * This has no test for NaN, which fast math would fold away. It is also what DXVK's strict float
 * emulation emits, so the drivers that have such an instruction recognise it. */
#include "base/float_bits.h"
#include "ir/analysis/fast_math.h"
#include "ir/decorations.h"
#include "passes/generic/formula.h"

#include <math.h>

/* Those that multiply their first two operands, component by component. */
static bool multiplies_components(ir_op op)
{
    return op == IR_OP(FMul) || op == IR_OP(Dot) || op == IR_GLSL(Fma) || op == IR_OP(FmaKHR);
}

/* A finite constant that no width flushes to zero. */
static bool is_ordinary_constant(const struct ir_builder *b, ir_id value)
{
    for (uint32_t i = 0; i < ir_components(b, value); i++) {
        uint64_t bits;

        if (!ir_read_constant(b, value, i, &bits))
            return false;
        double number = float_from_bits(bits, ir_width(ir_scalar_of(b, value)));
        if (!isfinite(number) || fabs(number) < 0x1p-14)
            return false;
    }
    return true;
}

static bool obeys_already(const struct ir_builder *b, const struct ir_inst *product)
{
    ir_id x = product->arguments[0], y = product->arguments[1];

    return x == y || is_ordinary_constant(b, x) || is_ordinary_constant(b, y);
}

static ir_id zeroed_by(struct ir_builder *b, ir_id factor, ir_id other)
{
    ir_id is_zero = ir_with_number(b, IR_OP(FOrdEqual), other, 0);

    return ir_select(b, is_zero, ir_number_like(b, factor, 0), factor);
}

static void guard_factors(struct ir_builder *b, const struct ir_inst *product)
{
    ir_id x = product->arguments[0], y = product->arguments[1];

    ir_place_before(b, product);
    ir_set_argument(b->module, product, 0, zeroed_by(b, x, y));
    ir_set_argument(b->module, product, 1, zeroed_by(b, y, x));
}

/* The instruction again, with no products but those of components; or PASS_KEEP. */
static ir_id spell_out(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    const struct form *form = pass_forms;

    if (multiplies_components(inst->op))
        return ir_build(b, inst->op, inst->type, ir_arguments_from(inst, 0));
    while (form->op != inst->op)
        form++;
    if (form->rewrite)
        return form->rewrite(pass, inst);
    return formula_build(b, pass_state(pass, sizeof(struct formula_names)), inst, form);
}

static ir_id rewrite_product(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    const struct ir_inst *above = inst->previous;

    if ((multiplies_components(inst->op) || inst->op == IR_OP(VectorTimesScalar)) &&
        (!ir_is_float(pass_operand_scalar(pass, inst)) || obeys_already(b, inst)))
        return PASS_KEEP;

    /* Only a replacement hands decorations down to the guards. */
    if (multiplies_components(inst->op) && !ir_is_decorated(b->module, inst->result) &&
        !ir_has_explicit_fast_math(b, inst)) {
        guard_factors(b, inst);
        return PASS_EDITED;
    }

    ir_id value = spell_out(pass, inst);
    IR_FOR_EACH(part, above, inst) {
        if (multiplies_components(part->op) && !obeys_already(b, part))
            guard_factors(b, part);
    }
    return value;
}

const struct pass pass_multiply_zero_wins = {
    .name = "multiply-zero-wins",
    .summary = "Makes zero times anything zero, as Direct3D 9 does.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(FMul), IR_OP(Dot), IR_GLSL(Fma), IR_OP(FmaKHR), IR_OP(VectorTimesScalar),
                 IR_OP(MatrixTimesScalar), IR_OP(VectorTimesMatrix), IR_OP(MatrixTimesVector),
                 IR_OP(MatrixTimesMatrix), IR_OP(OuterProduct), IR_GLSL(FMix), IR_GLSL(Cross)},
    .rewrite = rewrite_product,
};
