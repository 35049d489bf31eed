/* Where SwiftShader divides specialization constants, it takes a dividend of -2^31 for -1. The
 * quotient may be an array's length, so it has to stay a specialization constant. */
#include "passes/pass.h"

enum { OPERATION, DIVIDEND, DIVISOR, ARGUMENT_COUNT };

static ir_id specialized(struct ir_builder *b, ir_id type, struct ir_list operation)
{
    return ir_append(b->module, IR_OP(SpecConstantOp), type, operation)->result;
}

static ir_id is_negative(struct ir_builder *b, ir_id x)
{
    ir_id zero = ir_constant_like(b, x, 0);

    return specialized(b, ir_type_like(b, IR_BOOL, x), IR_LIST(SpvOpSLessThan, x, zero));
}

/* The addition gives it the type. */
static ir_id negated_if(struct ir_builder *b, ir_id type, ir_id x, ir_id condition)
{
    ir_id zero = ir_constant_like(b, type, 0);
    ir_id negated = specialized(b, type, IR_LIST(SpvOpISub, zero, x));
    ir_id kept = specialized(b, type, IR_LIST(SpvOpIAdd, zero, x));

    return specialized(b, type, IR_LIST(SpvOpSelect, condition, negated, kept));
}

static void divide_magnitudes(struct ir_builder *b, const struct ir_inst *division)
{
    ir_id x = division->arguments[DIVIDEND], y = division->arguments[DIVISOR];
    ir_id type = ir_type_like(b, IR_U32, division->type);
    ir_id x_is_negative = is_negative(b, x), y_is_negative = is_negative(b, y);
    ir_id dividend = negated_if(b, type, x, x_is_negative);
    ir_id divisor = negated_if(b, type, y, y_is_negative);
    ir_id quotient = specialized(b, type, IR_LIST(SpvOpUDiv, dividend, divisor));
    ir_id signs_differ = specialized(b, ir_type_like(b, IR_BOOL, type),
                                     IR_LIST(SpvOpLogicalNotEqual, x_is_negative, y_is_negative));
    ir_id result = negated_if(b, type, quotient, signs_differ);

    ir_set_operation(b->module, division, IR_OP(SpecConstantOp),
                     IR_LIST(SpvOpIAdd, result, ir_constant_like(b, type, 0)));
}

static bool rewrite_divisions(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (inst->op == IR_OP(SpecConstantOp) && inst->argument_count == ARGUMENT_COUNT &&
            inst->arguments[OPERATION] == SpvOpSDiv &&
            ir_width(ir_scalar_of(b, inst->type)) == 32) {
            divide_magnitudes(b, inst);
            changed = true;
        }
    }
    return changed;
}

const struct pass pass_spec_divide_unsigned = {
    .name = "spec-divide-unsigned",
    .summary = "Divides signed specialization constants by way of their magnitudes.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(SpecConstantOp)},
    .run = rewrite_divisions,
};
