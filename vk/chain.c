#include "vk/chain.h"

#include "vk/structures.h"

#include <string.h>

void *chain_find(const void *chain, VkStructureType type)
{
    CHAIN_FOR_EACH(link, chain) {
        if (link->sType == type)
            return (void *)link;
    }
    return NULL;
}

bool chain_can_edit(const void *chain, const void *target)
{
    CHAIN_FOR_EACH(link, chain) {
        if (!structure_find(link->sType))
            return false;
        if (link == target)
            return true;
    }
    return false;
}

void *chain_edit(struct arena *arena, const void **chain, const void *target)
{
    VkBaseOutStructure head = {0}, *last = &head;

    CHAIN_FOR_EACH(link, *chain) {
        const struct structure *structure = structure_find(link->sType);
        void *copy = structure ? arena_allocate(arena, structure->size) : NULL;

        if (!copy)
            break;
        last->pNext = memcpy(copy, link, structure->size);
        last = copy;
        if (link == target) {
            *chain = head.pNext;
            return copy;
        }
    }
    return NULL;
}

bool chain_remove(struct arena *arena, const void **chain, const void *target)
{
    const void *rest = ((const VkBaseInStructure *)target)->pNext;

    CHAIN_FOR_EACH(link, *chain) {
        if (link->pNext == target) {
            VkBaseInStructure *copy = chain_edit(arena, chain, link);

            if (copy)
                copy->pNext = rest;
            return copy;
        }
    }
    *chain = rest;
    return true;
}
