/* Lavapipe 22.3 loses the second component when it folds UnpackHalf2x16 of a constant. Inlining and
 * specialization can make any operand a constant, so every unpacking is rewritten. */
#include "ir/analysis/uses.h"
#include "passes/pass.h"

static bool uses_second_component(struct ir_builder *b, ir_id pair)
{
    IR_FOR_EACH_USE(use, b->module, pair) {
        const struct ir_inst *user = use->inst;
        bool takes_first =
            user->op == IR_OP(CompositeExtract) && user->argument_count == 2 && !user->arguments[1];

        if (!takes_first && !ir_only_describes(b->module, user))
            return true;
    }
    return false;
}

static ir_id unpack_low_half(struct ir_builder *b, const struct ir_inst *unpack, ir_id word)
{
    return ir_extract(b, ir_build(b, unpack->op, unpack->type, IR_LIST(word)), 0);
}

static ir_id rewrite_unpack(struct pass_context *pass, const struct ir_inst *unpack)
{
    struct ir_builder *b = pass->builder;
    ir_id word = ir_argument(b, unpack, 0);

    if (!ir_is_integer(pass_operand_scalar(pass, unpack)) ||
        !uses_second_component(b, unpack->result))
        return PASS_KEEP;
    /* Without the mask the unused component would still be folded wrongly, which the audit sees. */
    ir_id first = unpack_low_half(b, unpack, ir_with_bits(b, IR_OP(BitwiseAnd), word, 0xffff));
    ir_id second = unpack_low_half(b, unpack, ir_with_bits(b, IR_OP(ShiftRightLogical), word, 16));
    return ir_vector(b, IR_LIST(first, second));
}

const struct pass pass_scalarize_unpack_half = {
    .name = "scalarize-unpack-half",
    .summary = "Unpacks each of two 16-bit floats from the low half of a word.",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(UnpackHalf2x16)},
    .rewrite = rewrite_unpack,
};
