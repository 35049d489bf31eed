/* Normalised integers, two or four to a word. */
#ifndef PASSES_SHARED_NORM_PACKING_H
#define PASSES_SHARED_NORM_PACKING_H

#include "passes/pass.h"

/* A rewrite of any Pack or Unpack of Snorm or Unorm, with arithmetic and shifts. */
ir_id pass_expand_norm_packing(struct pass_context *pass, const struct ir_inst *inst);

#endif
