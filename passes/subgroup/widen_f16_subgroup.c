/* Lavapipe 26.2 compiles a subgroup's 16-bit minimum and maximum into calls of the C library, and
 * jumps to address 0 in a program that has not loaded it. */
#include "ir/analysis/fast_math.h"
#include "ir/analysis/reach.h"
#include "passes/shared/widen.h"

enum { SCOPE, OPERATION, VALUE };

static ir_id rewrite_extreme(struct pass_context *pass, const struct ir_inst *extreme)
{
    struct ir_builder *b = pass->builder;

    if (ir_scalar_of(b, extreme->type) != IR_F16)
        return PASS_KEEP;

    /* Without FPFastMathMode, only the entry point's mode can make the wide operation as strict. */
    if (!ir_fast_math_allows(b, extreme, IR_ASSUMES_NO_SPECIAL_VALUES) &&
        !ir_has_explicit_fast_math(b, extreme) &&
        !(ir_float_controls_of(b->module, extreme).preserve_special_values & PASS_WIDTH_32))
        return pass_refuse(pass, "infinities are preserved in 16 bits but not in 32");
    return pass_widen(b, extreme, VALUE, 1);
}

const struct pass pass_widen_f16_subgroup = {
    .name = "widen-f16-subgroup",
    .summary = "Computes a subgroup's 16-bit float minimum and maximum in 32 bits.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(GroupNonUniformFMin), IR_OP(GroupNonUniformFMax)},
    .rewrite = rewrite_extreme,
};
