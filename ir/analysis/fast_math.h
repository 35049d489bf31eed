/* The liberties that a driver may take with a float operation: whether it must preserve
 * infinities, NaNs and signed zeros, and whether it may contract or reassociate.
 *
 * Answers are masks of FP Fast Math Mode flags, whichever way the module says it: with
 * FPFastMathMode or FPFastMathDefault (SPV_KHR_float_controls2, "FP Fast Math Mode"), or else with
 * NoContraction and SignedZeroInfNanPreserve (Vulkan, "Precision and Operation of SPIR-V
 * Instructions"). In a function that entry points share, a flag holds if all of them allow it. */
#ifndef IR_ANALYSIS_FAST_MATH_H
#define IR_ANALYSIS_FAST_MATH_H

#include "ir/builder/builder.h"

enum {
    IR_ASSUMES_FINITE = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask,
    IR_ASSUMES_NO_SPECIAL_VALUES = IR_ASSUMES_FINITE | SpvFPFastMathModeNSZMask,
    IR_ALLOWS_REARRANGING = SpvFPFastMathModeAllowRecipMask | SpvFPFastMathModeAllowContractMask |
                            SpvFPFastMathModeAllowReassocMask | SpvFPFastMathModeAllowTransformMask,
    IR_ALL_FAST_MATH = IR_ASSUMES_NO_SPECIAL_VALUES | IR_ALLOWS_REARRANGING,
};

/* The flags that hold for an instruction. One that uses no float has them all. */
uint32_t ir_fast_math_of(const struct ir_builder *b, const struct ir_inst *inst);

/* Whether the instruction has every one of these flags. */
static inline bool ir_fast_math_allows(const struct ir_builder *b, const struct ir_inst *inst,
                                       uint32_t flags)
{
    return (ir_fast_math_of(b, inst) & flags) == flags;
}

/* Whether FPFastMathMode or FPFastMathDefault applies to the instruction. The module may then use
 * FPFastMathMode on any other. */
bool ir_has_explicit_fast_math(const struct ir_builder *b, const struct ir_inst *inst);

/* Whether the result or an operand is made of floats, in any encoding and any shape. */
bool ir_uses_floats(const struct ir_builder *b, const struct ir_inst *inst);

/* The widths of those floats, as a mask in which 1 stands for other encodings than IEEE 754's. */
unsigned ir_float_widths(const struct ir_builder *b, const struct ir_inst *inst);

#endif
