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
    return ir_saturating_convert(b, ir_integer(ir_width(result), is_signed), value);
}

const struct pass pass_clamp_float_to_int = {
    .name = "clamp-float-to-int",
    .summary = "Clamps a float to the range of the integer that it becomes; NaN gives 0.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(ConvertFToS), IR_OP(ConvertFToU)},
    .rewrite = rewrite_convert,
};
