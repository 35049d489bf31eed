/* The life of one piece of work: its failure, its objects and its command buffer. */
#include "vk/runner/internal.h"

#include <stdlib.h>
#include <string.h>

/* The type under which the runner owns memory from malloc(). */
#define HOST_MEMORY VK_OBJECT_TYPE_UNKNOWN

bool runner_check(struct runner *runner, VkResult result, const char *step)
{
    if (result < 0 && !runner->result) {
        runner->result = result;
        runner->failed_step = step;
    }
    return !runner->result;
}

bool runner_check_limit(struct runner *runner, bool within, const char *limit)
{
    return runner_check(runner, within ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS, limit);
}

static void destroy(VkDevice device, struct runner_object object)
{
#define DESTROY(type, function, handle_type)                                                       \
    case VK_OBJECT_TYPE_##type:                                                                    \
        function(device, (handle_type)object.handle, NULL);                                        \
        break

    switch (object.type) {
        DESTROY(BUFFER, vkDestroyBuffer, VkBuffer);
        DESTROY(BUFFER_VIEW, vkDestroyBufferView, VkBufferView);
        DESTROY(COMMAND_POOL, vkDestroyCommandPool, VkCommandPool);
        DESTROY(DESCRIPTOR_POOL, vkDestroyDescriptorPool, VkDescriptorPool);
        DESTROY(DESCRIPTOR_SET_LAYOUT, vkDestroyDescriptorSetLayout, VkDescriptorSetLayout);
        DESTROY(DEVICE_MEMORY, vkFreeMemory, VkDeviceMemory);
        DESTROY(FRAMEBUFFER, vkDestroyFramebuffer, VkFramebuffer);
        DESTROY(IMAGE, vkDestroyImage, VkImage);
        DESTROY(IMAGE_VIEW, vkDestroyImageView, VkImageView);
        DESTROY(PIPELINE, vkDestroyPipeline, VkPipeline);
        DESTROY(PIPELINE_LAYOUT, vkDestroyPipelineLayout, VkPipelineLayout);
        DESTROY(RENDER_PASS, vkDestroyRenderPass, VkRenderPass);
        DESTROY(SAMPLER, vkDestroySampler, VkSampler);
        DESTROY(SHADER_MODULE, vkDestroyShaderModule, VkShaderModule);
    case HOST_MEMORY:
        free((void *)(uintptr_t)object.handle);
        break;
    default:
        break;
    }
#undef DESTROY
}

static bool make_room_for_object(struct runner *runner)
{
    if (runner->object_count < runner->object_capacity)
        return true;
    unsigned capacity = MAX(64, 2 * runner->object_capacity);
    struct runner_object *objects = realloc(runner->objects, capacity * sizeof *objects);
    if (!objects)
        return runner_check(runner, VK_ERROR_OUT_OF_HOST_MEMORY, "realloc");
    runner->objects = objects;
    runner->object_capacity = capacity;
    return true;
}

void runner_own(struct runner *runner, VkObjectType type, uint64_t handle)
{
    struct runner_object object = {type, handle};

    if (!handle)
        return;
    if (make_room_for_object(runner))
        runner->objects[runner->object_count++] = object;
    else
        destroy(runner->device, object);
}

void *runner_allocate_array(struct runner *runner, size_t count, size_t size)
{
    void *items = calloc(MAX(count, 1), size);

    runner_check(runner, items ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    runner_own(runner, HOST_MEMORY, (uintptr_t)items);
    return runner->result ? NULL : items;
}

void runner_keep(struct runner *runner)
{
    runner->kept_count = runner->object_count;
}

void runner_release_unkept(struct runner *runner)
{
    while (runner->object_count > runner->kept_count)
        destroy(runner->device, runner->objects[--runner->object_count]);
    runner->first_read_back = NULL;
    runner->buffer_pool.used = runner->image_pool.used = 0;
    runner->result = VK_SUCCESS;
    runner->failed_step = NULL;
}

void runner_release(struct runner *runner)
{
    runner->kept_count = 0;
    runner_release_unkept(runner);
}

static bool create_commands(struct runner *runner)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = runner->queue_family};
    VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};

    RUNNER_CREATE(runner, vkCreateCommandPool, COMMAND_POOL, &pool, &allocation.commandPool);
    runner->command_pool = allocation.commandPool;
    return RUNNER_CALL(runner, vkAllocateCommandBuffers, runner->device, &allocation,
                       &runner->commands);
}

bool runner_restart(struct runner *runner)
{
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};

    return RUNNER_CALL(runner, vkResetCommandPool, runner->device, runner->command_pool, 0) &&
           RUNNER_CALL(runner, vkBeginCommandBuffer, runner->commands, &begin);
}

bool runner_begin(struct runner *runner)
{
    return create_commands(runner) && runner_restart(runner);
}

void runner_record_barrier(struct runner *runner)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    vkCmdPipelineBarrier(runner->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void runner_read_back_later(struct runner *runner, struct runner_read_back read_back)
{
    struct runner_read_back *entry = runner_allocate_array(runner, 1, sizeof *entry);

    if (!entry)
        return;
    *entry = read_back;
    if (runner->first_read_back)
        runner->last_read_back->next = entry;
    else
        runner->first_read_back = entry;
    runner->last_read_back = entry;
}

bool runner_finish(struct runner *runner)
{
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &runner->commands};

    if (runner->result)
        return false;
    runner_record_barrier(runner);
    for (struct runner_read_back *each = runner->first_read_back; each; each = each->next) {
        if (each->image)
            runner_record_download(runner, each->image, each->buffer);
    }
    runner_record_barrier(runner);

    if (!RUNNER_CALL(runner, vkEndCommandBuffer, runner->commands) ||
        !RUNNER_CALL(runner, vkQueueSubmit, runner->queue, 1, &submit, VK_NULL_HANDLE) ||
        !RUNNER_CALL(runner, vkQueueWaitIdle, runner->queue))
        return false;
    for (struct runner_read_back *each = runner->first_read_back; each; each = each->next)
        memcpy(each->to, each->from, each->size);
    runner->first_read_back = NULL;
    return true;
}
