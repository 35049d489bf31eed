/* Values that are defined inside a construct and used after it.
 *
 * A definition must dominate its uses (SPIR-V 2.16.1, "Universal Validation Rules"), which a new
 * edge from the header to the merge block breaks. Such a value goes through a local variable. A
 * pointer or a handle cannot, and is computed again where it is used. */
#ifndef PASSES_FLOW_ESCAPES_H
#define PASSES_FLOW_ESCAPES_H

#include "ir/builder/builder.h"
#include "passes/flow/nesting.h"

/* `bypassed` is the set of the merge blocks that get such an edge. If the edges `can_be_taken`,
 * a value that was never computed reads as zero. Where a value allows neither repair, this takes
 * the construct out of the set; it returns the number of those. */
uint32_t escapes_repair(struct ir_builder *b, const struct nesting *nesting, struct map *bypassed,
                        bool can_be_taken);

#endif
