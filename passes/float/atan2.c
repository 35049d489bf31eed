#include "passes/float/atan2.h"

#define SIGN UINT32_C(0x80000000)

ir_id pass_mirror_atan2(struct pass_context *pass, const struct ir_inst *atan2,
                        ir_id (*upper_angle)(struct ir_builder *b, ir_id y, ir_id x))
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar scalar = pass_operand_scalar(pass, atan2);

    if (scalar != IR_F16 && scalar != IR_F32)
        return PASS_KEEP;
    ir_id y = ir_bitcast(b, IR_U32, ir_convert(b, IR_F32, ir_argument(b, atan2, 0)));
    ir_id x = ir_convert(b, IR_F32, ir_argument(b, atan2, 1));
    ir_id sign = ir_with_bits(b, IR_OP(BitwiseAnd), y, SIGN);
    ir_id angle = upper_angle(b, ir_bitcast(b, IR_F32, ir_xor(b, y, sign)), x);
    ir_id mirrored = ir_or(b, ir_bitcast(b, IR_U32, angle), sign);
    return ir_convert(b, scalar, ir_bitcast(b, IR_F32, mirrored));
}
