/* Dolphin finds that Arm's compiler mishandles the bitwise and of vectors. */
#include "passes/pass.h"

enum choice { AND, OR, XOR, NOT, SHIFT };

static enum choice choice_of(ir_op op)
{
    switch (op) {
    case IR_OP(BitwiseAnd):
        return AND;
    case IR_OP(BitwiseOr):
        return OR;
    case IR_OP(BitwiseXor):
        return XOR;
    case IR_OP(Not):
        return NOT;
    default:
        return SHIFT;
    }
}

static ir_id rewrite_bitwise(struct pass_context *pass, const struct ir_inst *inst)
{
    return pass->value->number >> choice_of(inst->op) & 1 ? pass_scalarize(pass, inst) : PASS_KEEP;
}

const struct pass pass_scalarize_bitwise = {
    .name = "scalarize-bitwise",
    .summary = "Computes a vector's bitwise operations one component at a time.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(BitwiseAnd), IR_OP(BitwiseOr), IR_OP(BitwiseXor), IR_OP(Not),
                 IR_OP(ShiftLeftLogical), IR_OP(ShiftRightLogical), IR_OP(ShiftRightArithmetic)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the operations",
            .fallback = "and",
            .choices =
                {[AND] = "and", [OR] = "or", [XOR] = "xor", [NOT] = "not", [SHIFT] = "shift"},
        },
    .rewrite = rewrite_bitwise,
};
