/* What the passes share that read and set float controls. */
#ifndef PASSES_PRECISION_FLOAT_CONTROLS_H
#define PASSES_PRECISION_FLOAT_CONTROLS_H

#include "passes/pass.h"

enum { EVERY_WIDTH = PASS_WIDTH_16 | PASS_WIDTH_32 | PASS_WIDTH_64 };

/* Three choices in a row, for 16, 32 and 64 bits, as a mask of widths. */
static inline unsigned chosen_widths(uint32_t choices)
{
    return choices * PASS_WIDTH_16 & EVERY_WIDTH;
}

/* The widths, and those whose mode has to change with theirs. A device may tie rounding and
 * denormal modes (VUID-RuntimeSpirv-denormBehaviorIndependence-06289 and -06290,
 * VUID-RuntimeSpirv-roundingModeIndependence-06291 and -06292). */
static inline unsigned tied_widths(enum pass_independence independence, unsigned widths)
{
    unsigned tied = independence == PASS_INDEPENDENT_NONE ? EVERY_WIDTH
                    : independence == PASS_INDEPENDENT_32 ? PASS_WIDTH_16 | PASS_WIDTH_64
                                                          : 0;
    return widths & tied ? widths | tied : widths;
}

struct float_control {
    SpvExecutionMode mode;
    SpvCapability capability;
    unsigned wanted, supported; /* masks of widths */
    unsigned present, opposed;  /* the widths that have this mode, and its opposite */
};

/* These say whether they changed anything. */

/* Gives the mode to the function of an entry point, or refuses. */
bool float_controls_add(struct pass_context *pass, ir_id function, struct float_control control);

/* The same for SignedZeroInfNanPreserve. The entry point must have no FPFastMathDefault. */
bool float_controls_preserve(struct pass_context *pass, ir_id function, unsigned widths);

/* Takes flags from an execution mode, if it is the FPFastMathDefault of one of these widths. */
bool float_controls_limit_default(struct ir_builder *b, const struct ir_inst *mode, unsigned widths,
                                  uint32_t withheld);

/* Takes assumptions about special values from an instruction, if the device can do without them.
 * The module must allow FPFastMathMode. */
bool float_controls_withhold(struct pass_context *pass, const struct ir_inst *inst,
                             uint32_t withheld);

#endif
