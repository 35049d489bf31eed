/* Computing in 32 bits what the shader asks for in 8 or 16. */
#ifndef PASSES_SHARED_WIDEN_H
#define PASSES_SHARED_WIDEN_H

#include "passes/pass.h"

bool pass_is_narrow(enum ir_scalar scalar);

/* The 32 bits, typed as unsigned, of a narrow integer that is read as signed. NVIDIA 580 moves an
 * OpSConvert, or a pair of shifts, above a negation that wraps, so this takes a bit field. */
ir_id pass_extend_sign(struct ir_builder *b, ir_id value);

/* A rewrite of `inst` that widens `count` operands from `first` on, integers as signed, and narrows
 * the result again. Returns PASS_KEEP unless they are narrow. */
ir_id pass_widen(struct ir_builder *b, const struct ir_inst *inst, uint32_t first, uint32_t count);

#endif
