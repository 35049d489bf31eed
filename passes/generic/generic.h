/* The cures that need no knowledge of the fault, for those who search for one. Each pass's
 * `parameter.takes` says whether it can do anything for an instruction. */
#ifndef PASSES_GENERIC_GENERIC_H
#define PASSES_GENERIC_GENERIC_H

#include "passes/registry.h"

extern const struct pass pass_opaque, pass_expand;

/* Whether `expand` may give such an instruction other last bits. */
bool pass_expand_rounds(ir_op op);

#endif
