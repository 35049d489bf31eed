/* pNext chains. The application's are const, and may lie in read-only memory. Vulkan, "Valid
 * Usage for Structure Pointer Chains". */
#ifndef VK_CHAIN_H
#define VK_CHAIN_H

#include "base/arena.h"
#include "vk/vulkan.h"

#include <stdbool.h>

#define CHAIN_FOR_EACH(link, chain)                                                                \
    for (const VkBaseInStructure *link = (chain); link; link = link->pNext)

/* The first structure of this type, or NULL. As with strchr(), constness is the caller's business.
 */
void *chain_find(const void *chain, VkStructureType type);

/* Whether the size of `target`, and of every structure in front of it, is known. */
bool chain_can_edit(const void *chain, const void *target);

/* Makes `*chain` a copy up to and including `target`, which shares the rest with the original, and
 * returns the copy of `target`. NULL if memory runs out or chain_can_edit() says no; `*chain` then
 * stays. A further edit copies again, so finish with the result first. */
void *chain_edit(struct arena *arena, const void **chain, const void *target);

/* Makes `*chain` one without `target`, by copying what stands in front of it. False, and no change,
 * as for chain_edit(). */
bool chain_remove(struct arena *arena, const void **chain, const void *target);

#endif
