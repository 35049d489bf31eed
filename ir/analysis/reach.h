/* What the entry points that reach a function, through any calls, ask of it. */
#ifndef IR_ANALYSIS_REACH_H
#define IR_ANALYSIS_REACH_H

#include "ir/module.h"

/* Each member is the union over those entry points. The float controls are masks of widths: a mode
 * holds for 16-bit floats if `mask & 16`. */
struct ir_reach {
    uint16_t stages; /* enum ir_stage */
    uint8_t flush_denormals, preserve_denormals;
    uint8_t round_to_even, round_to_zero;

    /* A pass asks ir/analysis/fast_math.h, which also knows an instruction's own decorations. */
    uint8_t preserve_special_values; /* SignedZeroInfNanPreserve */
    bool has_fast_math_default;
    uint32_t withheld_fast_math[3]; /* the flags that it does not give to 16, 32 and 64 bits */
};

/* For the function around `inst`; all zeros if no entry point reaches it. */
struct ir_reach ir_reach_of(struct ir_module *module, const struct ir_inst *inst);

/* The same, but without `stages`, which spares nearly every module the call graph. */
struct ir_reach ir_float_controls_of(struct ir_module *module, const struct ir_inst *inst);

/* To be called after changing calls, entry points or execution modes, before asking again. A new
 * function needs no such call. */
void ir_forget_reach(struct ir_module *module);

#endif
