#include "layer/shaders/batch.h"

#include "layer/live/live.h"

/* A non-dispatchable handle has 64 bits on every platform. Vulkan, "Object Model". */
enum { HANDLE_SIZE = sizeof(uint64_t) };

struct batch batch_open(VkDevice handle, const void *items, uint32_t count, size_t item_size)
{
    struct batch batch = {create_call_open(handle, false), items, count, item_size};

    if (batch.call.device->live)
        batch.stages = arena_allocate(&batch.call.arena, count * sizeof(struct mended_stage *));
    return batch;
}

void batch_begin_item(struct batch *batch, uint32_t index)
{
    if (batch->stages) {
        batch->stages[index] = NULL;
        batch->call.next_stage = &batch->stages[index];
    }
}

static bool make_copies(struct batch *batch)
{
    if (!batch->copies && !batch->call.out_of_memory) {
        batch->refusals = create_call_allocate(&batch->call, batch->count, sizeof *batch->refusals);
        if (!batch->refusals)
            return false;
        memset(batch->refusals, 0, batch->count * sizeof *batch->refusals);
        batch->copies =
            create_call_copy(&batch->call, batch->originals, batch->count, batch->item_size);
    }
    return batch->copies;
}

void batch_replace(struct batch *batch, uint32_t index, const void *item)
{
    if (make_copies(batch))
        memcpy(batch->copies + index * batch->item_size, item, batch->item_size);
}

void batch_refuse(struct batch *batch, uint32_t index, VkResult reason)
{
    batch->call.needs_changes = true;
    if (make_copies(batch))
        batch->refusals[index] = reason;
}

VkResult batch_refusal(const struct batch *batch, uint32_t index)
{
    return batch->copies ? batch->refusals[index] : VK_SUCCESS;
}

bool batch_compact(struct batch *batch)
{
    if (batch->call.out_of_memory && !create_call_fall_back(&batch->call)) {
        batch->failure = VK_ERROR_OUT_OF_HOST_MEMORY;
        return false;
    }
    if (batch->call.out_of_memory || !batch->copies) {
        batch->sent = batch->originals;
        batch->sent_count = batch->count;
        return true;
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        if (batch->refusals[i] == VK_SUCCESS)
            memmove(batch->copies + batch->sent_count++ * batch->item_size,
                    batch->copies + i * batch->item_size, batch->item_size);
    }
    batch->sent = batch->copies;
    return batch->sent_count > 0;
}

static VkResult spread_handles(const struct batch *batch, VkResult driver_result, char *handles)
{
    VkResult result = driver_result;

    /* From the end, so that no handle is overwritten before it has moved. */
    for (uint32_t i = batch->count, sent = batch->sent_count; i-- > 0;) {
        VkResult refusal = batch->failure ? batch->failure : batch->refusals[i];
        uint64_t handle = 0;

        if (refusal == VK_SUCCESS)
            memcpy(&handle, handles + (size_t)--sent * HANDLE_SIZE, HANDLE_SIZE);
        memcpy(handles + (size_t)i * HANDLE_SIZE, &handle, HANDLE_SIZE);
        if (refusal != VK_SUCCESS)
            result = refusal;
        else if (!handle && driver_result != VK_SUCCESS)
            result = driver_result;
    }
    return result;
}

VkResult batch_finish(struct batch *batch, VkResult result, void *handles)
{
    if (batch->sent_count < batch->count)
        result = spread_handles(batch, result, handles);
    if (batch->call.device->live)
        live_keep(batch, handles);
    create_call_close(&batch->call);
    return result;
}
