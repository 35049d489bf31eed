/* Where SwiftShader divides specialization constants, it takes a dividend of -2^31 for -1. The
 * quotient may be an array's length, so it has to stay a specialization constant. */
#include "passes/pass.h"

enum { OPERATION, DIVIDEND, DIVISOR, ARGUMENT_COUNT };

static ir_id is_negative(struct ir_builder *b, ir_id x)
{
    ir_id zero = ir_constant_like(b, x, 0);

    return pass_specialized(b, ir_type_like(b, IR_BOOL, x), IR_LIST(SpvOpSLessThan, x, zero));
}

/* The addition gives it the type. */
static ir_id negated_if(struct ir_builder *b, ir_id type, ir_id x, ir_id condition)
{
    ir_id zero = ir_constant_like(b, type, 0);
    ir_id negated = pass_specialized(b, type, IR_LIST(SpvOpISub, zero, x));
    ir_id kept = pass_specialized(b, type, IR_LIST(SpvOpIAdd, zero, x));

    return pass_specialized(b, type, IR_LIST(SpvOpSelect, condition, negated, kept));
}

static void divide_magnitudes(struct ir_builder *b, const struct ir_inst *division)
{
    ir_id x = division->arguments[DIVIDEND], y = division->arguments[DIVISOR];
    ir_id type = ir_type_like(b, IR_U32, division->type);
    ir_id x_is_negative = is_negative(b, x), y_is_negative = is_negative(b, y);
    ir_id dividend = negated_if(b, type, x, x_is_negative);
    ir_id divisor = negated_if(b, type, y, y_is_negative);
    ir_id quotient = pass_specialized(b, type, IR_LIST(SpvOpUDiv, dividend, divisor));
    ir_id signs_differ =
        pass_specialized(b, ir_type_like(b, IR_BOOL, type),
                         IR_LIST(SpvOpLogicalNotEqual, x_is_negative, y_is_negative));
    ir_id result = negated_if(b, type, quotient, signs_differ);

    ir_set_operation(b->module, division, IR_OP(SpecConstantOp),
                     IR_LIST(SpvOpIAdd, result, ir_constant_like(b, type, 0)));
}

static ir_id rewrite_division(struct pass_context *pass, const struct ir_inst *inst)
{
    if (inst->argument_count != ARGUMENT_COUNT || inst->arguments[OPERATION] != SpvOpSDiv ||
        ir_width(ir_scalar_of(pass->builder, inst->type)) != 32)
        return PASS_KEEP;
    divide_magnitudes(pass->builder, inst);
    return PASS_EDITED;
}

const struct pass pass_spec_divide_unsigned = {
    .name = "spec-divide-unsigned",
    .summary = "Divides signed specialization constants by way of their magnitudes.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(SpecConstantOp)},
    .rewrite = rewrite_division,
};
