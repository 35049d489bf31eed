#include "layer/dispatch.h"

#include "base/os.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { BLOCK_SLOTS = 32 };

/* Readers take no lock. A reader uses `state` only from the slot with its own handle's key, and
 * Vulkan forbids destroying a handle that is in use ("Object Lifetime"). */
struct slot {
    const void *_Atomic key;
    void *state;
};

/* Blocks never move, and are freed only when no handle is left that a reader could hold. */
struct block {
    struct slot slots[BLOCK_SLOTS];
    struct block *_Atomic next;
};

static struct block first_block;
static size_t handle_count;
static struct os_lock writer;

/* The loader's dispatch table, which a handle shares with its children. LoaderLayerInterface.md,
 * "Hash Maps". */
static const void *key_of(const void *handle)
{
    return *(const void *const *)handle;
}

static struct slot *find_slot(const void *key)
{
    for (struct block *block = &first_block; block; block = block->next) {
        for (size_t i = 0; i < BLOCK_SLOTS; i++) {
            if (block->slots[i].key == key)
                return &block->slots[i];
        }
    }
    return NULL;
}

static struct slot *add_block(void)
{
    struct block *block = calloc(1, sizeof *block);

    if (!block)
        return NULL;
    block->next = first_block.next;
    first_block.next = block;
    return block->slots;
}

bool dispatch_add(const void *handle, void *state)
{
    os_lock_acquire(&writer);
    struct slot *slot = find_slot(key_of(handle));
    if (!slot)
        slot = find_slot(NULL);
    if (!slot)
        slot = add_block();
    if (slot) {
        handle_count += !slot->key;
        slot->state = state;
        slot->key = key_of(handle);
    }
    os_lock_release(&writer);
    return slot;
}

void *dispatch_find(const void *handle)
{
    struct slot *slot = handle ? find_slot(key_of(handle)) : NULL;
    return slot ? slot->state : NULL;
}

void dispatch_remove(const void *handle)
{
    os_lock_acquire(&writer);
    find_slot(key_of(handle))->key = NULL;
    if (--handle_count == 0) {
        for (struct block *block; (block = first_block.next); free(block))
            first_block.next = block->next;
    }
    os_lock_release(&writer);
}
