/* The emulator Eden avoids Clamp on Intel's Windows driver, which gets it wrong. */
#include "passes/shared/expansions.h"

const struct pass pass_clamp_to_min_max = {
    .name = "clamp-to-min-max",
    .summary = "Computes a clamp as min(max(x, low), high).",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(FClamp), IR_GLSL(NClamp), IR_GLSL(SClamp), IR_GLSL(UClamp)},
    .rewrite = pass_expand_clamp,
};
