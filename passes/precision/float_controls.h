/* A device may demand that several widths of floats have the same rounding or denormal mode
 * (VUID-RuntimeSpirv-denormBehaviorIndependence-06289 and -06290,
 * VUID-RuntimeSpirv-roundingModeIndependence-06291 and -06292). */
#ifndef PASSES_PRECISION_FLOAT_CONTROLS_H
#define PASSES_PRECISION_FLOAT_CONTROLS_H

#include "passes/walk.h"

enum { EVERY_WIDTH = PASS_WIDTH_16 | PASS_WIDTH_32 | PASS_WIDTH_64 };

/* Three choices in a row, for 16, 32 and 64 bits, as a mask of widths. */
static inline unsigned chosen_widths(uint32_t choices)
{
    return choices * PASS_WIDTH_16 & EVERY_WIDTH;
}

/* The widths, and those whose mode has to change with theirs. */
static inline unsigned tied_widths(enum pass_independence independence, unsigned widths)
{
    unsigned tied = independence == PASS_INDEPENDENT_NONE ? EVERY_WIDTH
                    : independence == PASS_INDEPENDENT_32 ? PASS_WIDTH_16 | PASS_WIDTH_64
                                                          : 0;
    return widths & tied ? widths | tied : widths;
}

#endif
