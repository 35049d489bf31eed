/* The two-call idiom of Vulkan, "Array Results", one item at a time. */
#ifndef LAYER_LISTING_H
#define LAYER_LISTING_H

#include "base/macros.h"
#include "vk/vulkan.h"

#include <string.h>

struct listing {
    void *items; /* NULL to count them */
    size_t item_size;
    uint32_t room, count;
};

/* From the last two arguments of a call. */
#define LISTING(count, items) ((struct listing){items, sizeof *(items), (items) ? *(count) : 0})

static inline void listing_add(struct listing *listing, const void *item)
{
    if (listing->items && listing->count < listing->room)
        memcpy((char *)listing->items + listing->count * listing->item_size, item,
               listing->item_size);
    listing->count++;
}

static inline VkResult listing_end(const struct listing *listing, uint32_t *count)
{
    *count = listing->items ? MIN(listing->count, listing->room) : listing->count;
    return *count < listing->count ? VK_INCOMPLETE : VK_SUCCESS;
}

#endif
