/* Values that are defined inside a construct and used after it.
 *
 * A definition must dominate its uses (SPIR-V 2.16.1, "Universal Validation Rules"), which a new
 * edge from the header to the merge block breaks. Such a value goes through a local variable. A
 * pointer or a handle cannot, and is computed again where it is used. */
#ifndef PASSES_FLOW_WRAP_SWITCH_ESCAPES_H
#define PASSES_FLOW_WRAP_SWITCH_ESCAPES_H

#include "passes/flow/nesting.h"
#include "passes/pass.h"

/* `bypassed` is the set of the merge blocks that are to get such an edge. Where a value allows
 * neither repair, this refuses the construct and takes it out of the set. */
void escapes_repair(struct pass_context *pass, const struct nesting *nesting, struct map *bypassed);

#endif
