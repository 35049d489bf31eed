/* The life of one piece of work: its failure, its objects and its command buffer. */
#include "vk/runner/internal.h"

#include <string.h>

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
    default:
        break;
    }
#undef DESTROY
}

void runner_own(struct runner *runner, VkObjectType type, uint64_t handle)
{
    struct runner_object object = {type, handle};

    if (!handle)
        return;
    if (runner->object_count < RUNNER_OBJECT_LIMIT) {
        runner->objects[runner->object_count++] = object;
    } else {
        destroy(runner->device, object);
        runner_check_limit(runner, false, "RUNNER_OBJECT_LIMIT");
    }
}

void runner_release(struct runner *runner)
{
    while (runner->object_count)
        destroy(runner->device, runner->objects[--runner->object_count]);
    runner->read_back_count = 0;
    runner->commands = VK_NULL_HANDLE;
    runner->result = VK_SUCCESS;
    runner->failed_step = NULL;
}

bool runner_begin(struct runner *runner)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = runner->queue_family};
    VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};

    RUNNER_CREATE(runner, vkCreateCommandPool, COMMAND_POOL, &pool, &allocation.commandPool);
    return RUNNER_CALL(runner, vkAllocateCommandBuffers, runner->device, &allocation,
                       &runner->commands) &&
           RUNNER_CALL(runner, vkBeginCommandBuffer, runner->commands, &begin);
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
    if (runner_check_limit(runner, runner->read_back_count < COUNT_OF(runner->read_backs),
                           "RUNNER_BINDING_LIMIT"))
        runner->read_backs[runner->read_back_count++] = read_back;
}

bool runner_finish(struct runner *runner)
{
    const struct runner_read_back *read_backs = runner->read_backs;
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &runner->commands};

    if (runner->result)
        return false;
    runner_record_barrier(runner);
    for (unsigned i = 0; i < runner->read_back_count; i++) {
        if (read_backs[i].image)
            runner_record_download(runner, read_backs[i].image, read_backs[i].buffer);
    }
    runner_record_barrier(runner);

    if (!RUNNER_CALL(runner, vkEndCommandBuffer, runner->commands) ||
        !RUNNER_CALL(runner, vkQueueSubmit, runner->queue, 1, &submit, VK_NULL_HANDLE) ||
        !RUNNER_CALL(runner, vkQueueWaitIdle, runner->queue))
        return false;
    for (unsigned i = 0; i < runner->read_back_count; i++)
        memcpy(read_backs[i].to, read_backs[i].from, read_backs[i].size);
    runner->read_back_count = 0;
    return true;
}
