/* Converting a float that the integer cannot hold is undefined. WGSL and Direct3D saturate. */
#include "ir/builder/guards.h"
#include "passes/pass.h"

static ir_id rewrite_convert(struct pass_context *pass, const struct ir_inst *convert)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, convert, 0);
    enum ir_scalar result = ir_scalar_of(b, convert->type);

    if (!ir_is_float(pass_operand_scalar(pass, convert)) || !ir_is_integer(result))
        return PASS_KEEP;

    /* The opcode decides whether the range is signed, not the result type. */
    bool is_signed = convert->op == IR_OP(ConvertFToS);

    enum ir_scalar scalar = ir_integer(ir_width(result), is_signed);
    ir_id clamped = ir_clamp_for_integer(b, scalar, value);
    if (is_signed) {
        ir_id is_nan = ir_unary(b, IR_OP(IsNan), value);
        clamped = ir_select(b, is_nan, ir_number_like(b, value, 0), clamped);
    }
    return ir_convert(b, scalar, clamped);
}

const struct pass pass_clamp_float_to_int = {
    .name = "clamp-float-to-int",
    .summary = "Clamps a float to the range of the integer that it becomes; NaN gives 0.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(ConvertFToS), IR_OP(ConvertFToU)},
    .rewrite = rewrite_convert,
};
