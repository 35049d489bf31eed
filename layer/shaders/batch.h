/* A call that creates several objects from an array of create-infos. Some of them may change and
 * some may be refused; the rest are still created. A batch in which nothing happens allocates
 * nothing, and goes down as the application's own array. Vulkan, "Multiple Pipeline Creation". */
#ifndef LAYER_SHADERS_BATCH_H
#define LAYER_SHADERS_BATCH_H

#include "layer/shaders/create_call.h"

struct batch {
    struct create_call call;
    const void *originals;
    uint32_t count;
    size_t item_size;

    struct mended_stage **stages; /* in live mode, a list for each item */

    char *copies;       /* NULL while no item has changed or been refused */
    VkResult *refusals; /* as `copies`; VK_SUCCESS for an item that goes down */

    /* What batch_compact() decides to send. */
    const void *sent;
    uint32_t sent_count;
    VkResult failure;
};

struct batch batch_open(VkDevice handle, const void *items, uint32_t count, size_t item_size);

/* The stages that are mended from now on are this item's. */
void batch_begin_item(struct batch *batch, uint32_t index);

void batch_replace(struct batch *batch, uint32_t index, const void *item);

/* Keeps the item from the driver. Its handle will be null. */
void batch_refuse(struct batch *batch, uint32_t index, VkResult reason);

/* VK_SUCCESS unless the item is refused. */
VkResult batch_refusal(const struct batch *batch, uint32_t index);

/* Removes the refused items and sets `sent`. False if there is nothing to call the driver for. */
bool batch_compact(struct batch *batch);

/* Takes the driver's result, or VK_SUCCESS if it was not called, moves its `handles` to the places
 * where the application expects them, and closes the call. Returns the result of the first item
 * that has no handle. */
VkResult batch_finish(struct batch *batch, VkResult result, void *handles);

#endif
