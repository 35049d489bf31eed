/* Binds, and the command buffers that hold the twins which they took. */
#include "layer/hooks.h"
#include "layer/live/state.h"

#include <stdlib.h>

struct command_buffer {
    struct handle_entry entry;
    VkCommandPool pool;

    /* The rest is of its latest recording. */
    uint64_t recording;
    unsigned generation;
    struct twin **twins;
    size_t twin_count, twin_capacity;

    /* Linked shaders are bound together, so all get the choice that was made for the first. */
    uint64_t linked_serial;
    struct twin *linked_twin;

    /* How often it has been used under one later plan. */
    unsigned stale_generation, stale_uses;
};

static struct command_buffer *find(struct live *live, VkCommandBuffer handle)
{
    return handle_table_find(&live->command_buffers, (uintptr_t)handle);
}

static void release_twins(struct live *live, struct command_buffer *commands)
{
    while (commands->twin_count)
        twin_release(live, commands->twins[--commands->twin_count]);
}

/* --- Their lives --- */

static void forget(void *context, void *structure)
{
    struct live *live = context;
    struct command_buffer *commands = structure;

    handle_table_remove(&live->command_buffers, &commands->entry);
    release_twins(live, commands);
    free(commands->twins);
    free(commands);
}

void command_buffers_stop(struct live *live)
{
    handle_table_free(&live->command_buffers, forget, live);
}

/* One for which memory runs out gets the originals. */
VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateCommandBuffers(VkDevice handle,
                                                           const VkCommandBufferAllocateInfo *info,
                                                           VkCommandBuffer *buffers)
{
    struct live *live = live_of(handle);
    VkResult result = live->device->next.AllocateCommandBuffers(handle, info, buffers);

    os_lock_acquire(&live->lock);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        struct command_buffer *commands = malloc(sizeof *commands);

        if (commands) {
            *commands = (struct command_buffer){{(uintptr_t)buffers[i]}, info->commandPool};
            handle_table_add(&live->command_buffers, &commands->entry);
        }
    }
    os_lock_release(&live->lock);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_FreeCommandBuffers(VkDevice handle, VkCommandPool pool,
                                                   uint32_t count, const VkCommandBuffer *buffers)
{
    struct live *live = live_of(handle);

    os_lock_acquire(&live->lock);
    for (uint32_t i = 0; i < count; i++) {
        struct command_buffer *commands = find(live, buffers[i]);

        if (commands)
            forget(live, commands);
    }
    os_lock_release(&live->lock);
    live->device->next.FreeCommandBuffers(handle, pool, count, buffers);
}

struct pool {
    struct live *live;
    VkCommandPool handle;
};

static void forget_if_in_pool(void *context, void *commands)
{
    const struct pool *pool = context;

    if (((const struct command_buffer *)commands)->pool == pool->handle)
        forget(pool->live, commands);
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyCommandPool(VkDevice handle, VkCommandPool pool,
                                                   const VkAllocationCallbacks *allocator)
{
    struct live *live = live_of(handle);

    os_lock_acquire(&live->lock);
    handle_table_visit(&live->command_buffers, forget_if_in_pool, &(struct pool){live, pool});
    os_lock_release(&live->lock);
    live->device->next.DestroyCommandPool(handle, pool, allocator);
}

/* The earlier recording is not pending (VUID-vkBeginCommandBuffer-commandBuffer-00049), so its
 * twins may go. Looking here too serves a program that draws only now and then. */
VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                       const VkCommandBufferBeginInfo *info)
{
    struct live *live = live_of(handle);
    VkResult result = live->device->next.BeginCommandBuffer(handle, info);

    live_poll(live);
    os_lock_acquire(&live->lock);
    struct command_buffer *commands = find(live, handle);
    if (commands) {
        release_twins(live, commands);
        commands->recording = ++live->serial;
        commands->generation = live->generation;
        commands->linked_serial = 0;
    }
    os_lock_release(&live->lock);
    return result;
}

/* --- Use --- */

/* The first use may be of a frame that was recorded just before the change. */
void live_note_use(struct live *live, VkCommandBuffer handle)
{
    if (!live->generation)
        return;
    os_lock_acquire(&live->lock);
    struct command_buffer *commands = find(live, handle);
    if (commands && commands->generation != live->generation) {
        if (commands->stale_generation != live->generation)
            commands->stale_uses = 0;
        commands->stale_generation = live->generation;
        if (++commands->stale_uses == 2)
            logger_count_for_plan(live->plan->device_plan->logger, RECORD_STALE_COMMAND_BUFFERS);
    }
    os_lock_release(&live->lock);
}

VKAPI_ATTR void VKAPI_CALL hook_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                   const VkCommandBuffer *secondaries)
{
    struct live *live = live_of(handle);

    for (uint32_t i = 0; i < count; i++)
        live_note_use(live, secondaries[i]);
    live->device->next.CmdExecuteCommands(handle, count, secondaries);
}

/* --- Binds --- */

/* False if memory runs out. */
static bool hold(struct command_buffer *commands, struct twin *twin)
{
    if (twin->recording == commands->recording)
        return true;
    if (commands->twin_count == commands->twin_capacity) {
        size_t capacity = MAX(2 * commands->twin_capacity, 8);
        struct twin **twins = realloc(commands->twins, capacity * sizeof(struct twin *));

        if (!twins)
            return false;
        commands->twins = twins;
        commands->twin_capacity = capacity;
    }
    commands->twins[commands->twin_count++] = twin;
    twin->recording = commands->recording;
    twin->references++;
    return true;
}

/* Under the lock, which it gives up while it builds. NULL for the original. */
static struct twin *choose(struct live *live, struct command_buffer *commands,
                           struct original *original)
{
    if (original->serial == commands->linked_serial)
        return commands->linked_twin;
    if (original->generation != live->generation) {
        os_lock_release(&live->lock);
        twins_update(live, original);
        os_lock_acquire(&live->lock);
    }
    struct twin *twin =
        original->current && hold(commands, original->current) ? original->current : NULL;

    if (original->member_count > 1) {
        commands->linked_serial = original->serial;
        commands->linked_twin = twin;
    }
    return twin;
}

static uint64_t handle_to_bind(struct live *live, VkCommandBuffer buffer,
                               struct handle_table *table, uint64_t handle)
{
    os_lock_acquire(&live->lock);
    struct command_buffer *commands = find(live, buffer);
    const struct member *member = handle_table_find(table, handle);

    if (commands && member) {
        struct original *original = member->original;

        /* Another object with the same handle may be destroyed meanwhile. */
        original->references++;
        const struct twin *twin = choose(live, commands, original);
        if (twin)
            handle = original->shaders ? (uint64_t)twin->shaders[member - original->members]
                                       : (uint64_t)twin->pipeline;
        original_release(live, original);
    }
    os_lock_release(&live->lock);
    return handle;
}

VKAPI_ATTR void VKAPI_CALL hook_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline pipeline)
{
    struct live *live = live_of(handle);

    if (live->generation)
        pipeline = (VkPipeline)handle_to_bind(live, handle, &live->pipelines, (uint64_t)pipeline);
    live->device->next.CmdBindPipeline(handle, point, pipeline);
}

VKAPI_ATTR void VKAPI_CALL hook_CmdBindShadersEXT(VkCommandBuffer handle, uint32_t count,
                                                  const VkShaderStageFlagBits *stages,
                                                  const VkShaderEXT *shaders)
{
    struct live *live = live_of(handle);
    VkShaderEXT chosen[IR_STAGE_COUNT];

    /* Each stage comes at most once: VUID-vkCmdBindShadersEXT-pStages-08463. */
    if (shaders && count <= COUNT_OF(chosen)) {
        for (uint32_t i = 0; i < count; i++)
            chosen[i] =
                (VkShaderEXT)handle_to_bind(live, handle, &live->shaders, (uint64_t)shaders[i]);
        shaders = chosen;
    }
    live->device->next.CmdBindShadersEXT(handle, count, stages, shaders);
}
