/* A function can hold a control barrier only if all invocations call it.
 *
 *     if (c) f(x);   becomes   f(x, c);   and f begins with   if (!c) return;
 */
#ifndef PASSES_MEMORY_SHARED_STORE_BARRIER_CALLS_H
#define PASSES_MEMORY_SHARED_STORE_BARRIER_CALLS_H

#include "passes/memory/shared_store_barrier/sites.h"

/* Lifts the calls of functions that hold a hazard out of the selections around them. Says whether
 * there were any, which outdates `cfg` and `sites`. */
bool calls_lift(struct ir_builder *b, const struct ir_cfg *cfg, struct sites *sites,
                const bool *has_hazard);

#endif
