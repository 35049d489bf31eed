/* A loop that counts with constants takes the same turns for every invocation. So all can count
 * along, and wait at a barrier within it.
 *
 *     if (c) { A; for (I) B; C; }   becomes   if (c) A;  for (I) if (c) B;  if (c) C;
 */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_LOOPS_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_LOOPS_H

#include "passes/memory/shared_store_barrier/sites.h"

/* Lifts the loops that hold a hazard out of the selections around them. Says whether there were
 * any, which outdates `cfg` and `sites`. */
bool loops_lift(struct ir_builder *b, const struct ir_cfg *cfg, struct sites *sites,
                const bool *has_hazard);

#endif
