/* Invocations that have left cannot wait at a barrier, but those that skip an `if` can.
 *
 *     if (c) return;  A;  return;   becomes   if (!c) { A; }  return;
 *
 * The same goes for `continue`, and for the `break` that spirv-opt makes of a return. */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_EARLY_EXITS_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_EARLY_EXITS_H

#include "passes/memory/shared_store_barrier/sites.h"

/* In the functions that hold a hazard. Says whether it has changed anything, which outdates `cfg`
 * and `sites`. */
bool early_exits_merge(struct ir_builder *b, const struct ir_cfg *cfg, const struct sites *sites,
                       const bool *has_hazard);

#endif
