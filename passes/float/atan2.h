/* What rewrites of Atan2 have in common. */
#ifndef PASSES_FLOAT_ATAN2_H
#define PASSES_FLOAT_ATAN2_H

#include "passes/pass.h"

/* A rewrite of Atan2 that mirrors the point into the upper half plane, by y's sign bit, so that -0
 * counts as negative. `upper_angle` gets 32-bit floats with y >= +0, and gives 0 to pi. */
ir_id pass_mirror_atan2(struct pass_context *pass, const struct ir_inst *atan2,
                        ir_id (*upper_angle)(struct ir_builder *b, ir_id y, ir_id x));

#endif
