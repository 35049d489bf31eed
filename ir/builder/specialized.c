/* Operations as constant instructions. SPIR-V 3.3.7, OpSpecConstantOp, lists those that a shader
 * may use; the few others that we need are made of them. */
#include "ir/builder/builder.h"

static ir_id lesser(struct ir_builder *b, ir_op less, ir_id x, ir_id y)
{
    return ir_select(b, ir_binary(b, less, y, x), y, x);
}

static ir_id greater(struct ir_builder *b, ir_op less, ir_id x, ir_id y)
{
    return ir_select(b, ir_binary(b, less, x, y), y, x);
}

ir_id ir_build_specialized(struct ir_builder *b, ir_op op, ir_id type, struct ir_list arguments)
{
    const ir_id *x = arguments.words;
    ir_op less = ir_is_signed(ir_scalar_of(b, type)) ? IR_OP(SLessThan) : IR_OP(ULessThan);

    switch (op) {
    case IR_OP(Bitcast):
        return ir_build(b, IR_OP(IAdd), type, IR_LIST(x[0], ir_constant_like(b, x[0], 0)));
    case IR_GLSL(SAbs):
        return greater(b, less, x[0], ir_unary(b, IR_OP(SNegate), x[0]));
    case IR_GLSL(SMin):
    case IR_GLSL(UMin):
        return lesser(b, less, x[0], x[1]);
    case IR_GLSL(SMax):
    case IR_GLSL(UMax):
        return greater(b, less, x[0], x[1]);
    case IR_GLSL(SClamp):
    case IR_GLSL(UClamp):
        return lesser(b, less, greater(b, less, x[0], x[1]), x[2]);
    default:
        return ir_intern(b, IR_OP(SpecConstantOp), type,
                         ir_join(b->module, IR_LIST(op), arguments));
    }
}
