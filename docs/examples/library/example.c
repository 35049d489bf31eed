/* Compiles WGSL, builds its layout from reflection alone, runs it and prints "0 3 6 9".
 *
 *   cc example.c $(pkg-config --cflags --libs libshadermend) -lvulkan
 *
 * To stay short it takes the first device and queue, binds one buffer in set 0, and leaves
 * Vulkan's objects to the exit. */
#include <shadermend/shadermend.h>
#include <vulkan/vulkan.h>

#include <stdio.h>
#include <stdlib.h>

static const char source[] = "@group(0) @binding(3) var<storage, read_write> out: array<u32, 4>;\n"
                             "@compute @workgroup_size(4)\n"
                             "fn fill(@builtin(local_invocation_index) i: u32) { out[i] = 3 * i; }";

#define CHECK(call) ((call) < VK_SUCCESS ? fprintf(stderr, "%s failed\n", #call), exit(1) : (void)0)
#define S(name) .sType = VK_STRUCTURE_TYPE_##name

static VkPhysicalDevice physical;
static VkDevice device;
static VkPipelineLayout layout;
static VkDescriptorSet set;

static void open_device(void)
{
    VkApplicationInfo application = {S(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo program = {S(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    VkDeviceQueueCreateInfo queue = {S(DEVICE_QUEUE_CREATE_INFO), NULL, 0, 0, 1, &(float){1}};
    VkDeviceCreateInfo queues = {S(DEVICE_CREATE_INFO), NULL, 0, 1, &queue};
    VkInstance instance;

    CHECK(vkCreateInstance(&program, NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    CHECK(physical ? vkCreateDevice(physical, &queues, NULL, &device) : VK_ERROR_UNKNOWN);
}

/* Gives the binding a buffer of the size that it needs, and returns that buffer's bytes. */
static void *bind_buffer(const struct shadermend_binding *binding)
{
    VkFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    VkBufferCreateInfo buffer = {S(BUFFER_CREATE_INFO), NULL, 0, binding->least_size, usage};
    VkDescriptorBufferInfo range = {.range = VK_WHOLE_SIZE};
    VkPhysicalDeviceMemoryProperties kinds;
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    uint32_t type = 0;
    void *bytes;

    CHECK(vkCreateBuffer(device, &buffer, NULL, &range.buffer));
    vkGetBufferMemoryRequirements(device, range.buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    while (!(needs.memoryTypeBits >> type & 1) || host & ~kinds.memoryTypes[type].propertyFlags)
        type++;
    VkMemoryAllocateInfo room = {S(MEMORY_ALLOCATE_INFO), NULL, needs.size, type};
    CHECK(vkAllocateMemory(device, &room, NULL, &memory));
    CHECK(vkBindBufferMemory(device, range.buffer, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &bytes));

    VkWriteDescriptorSet write = {S(WRITE_DESCRIPTOR_SET), NULL, set, binding->binding, 0, 1};
    write.descriptorType = (VkDescriptorType)binding->descriptor_type;
    write.pBufferInfo = &range;
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return bytes;
}

static VkPipeline make_pipeline(const struct shadermend_result *spv)
{
    const struct shadermend_entry_point *entry = spv->reflection->entry_points;
    VkDescriptorSetLayoutBinding bindings[8];
    VkDescriptorPoolSize sizes[8];
    VkDescriptorSetLayout set_layout;
    VkPipeline pipeline;
    uint32_t n = 0;

    for (const struct shadermend_binding *b = entry->bindings; b && n < 8; b = b->next, n++) {
        sizes[n] = (VkDescriptorPoolSize){(VkDescriptorType)b->descriptor_type, 1};
        bindings[n] = (VkDescriptorSetLayoutBinding){b->binding, sizes[n].type, 1, entry->stage};
    }
    VkDescriptorSetLayoutCreateInfo all = {S(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), 0, 0, n, bindings};
    VkPipelineLayoutCreateInfo sets = {S(PIPELINE_LAYOUT_CREATE_INFO), NULL, 0, 1, &set_layout};
    VkDescriptorPoolCreateInfo pool = {S(DESCRIPTOR_POOL_CREATE_INFO), NULL, 0, 1, n, sizes};
    VkDescriptorSetAllocateInfo one = {S(DESCRIPTOR_SET_ALLOCATE_INFO), NULL, 0, 1, &set_layout};
    CHECK(vkCreateDescriptorSetLayout(device, &all, NULL, &set_layout));
    CHECK(vkCreatePipelineLayout(device, &sets, NULL, &layout));
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &one.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &one, &set));

    VkShaderModuleCreateInfo code = {S(SHADER_MODULE_CREATE_INFO), NULL, 0, spv->size, spv->words};
    VkPipelineShaderStageCreateInfo stage = {
        S(PIPELINE_SHADER_STAGE_CREATE_INFO), NULL, 0,
        (VkShaderStageFlagBits)entry->stage,  0,    entry->name};
    CHECK(vkCreateShaderModule(device, &code, NULL, &stage.module));
    VkComputePipelineCreateInfo info = {S(COMPUTE_PIPELINE_CREATE_INFO), NULL, 0, stage, layout};
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void dispatch(VkPipeline pipeline)
{
    VkCommandPoolCreateInfo pool = {S(COMMAND_POOL_CREATE_INFO)};
    VkCommandBufferAllocateInfo one = {S(COMMAND_BUFFER_ALLOCATE_INFO), .commandBufferCount = 1};
    VkMemoryBarrier seen = {S(MEMORY_BARRIER), 0, VK_ACCESS_SHADER_WRITE_BIT,
                            VK_ACCESS_HOST_READ_BIT};
    VkCommandBufferBeginInfo begin = {S(COMMAND_BUFFER_BEGIN_INFO)};
    VkCommandBuffer commands;
    VkSubmitInfo submit = {S(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    VkQueue queue;

    CHECK(vkCreateCommandPool(device, &pool, NULL, &one.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &one, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &seen, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

int main(void)
{
    struct shadermend_text text = {"fill.wgsl", source};
    struct shadermend_compile_options options = {sizeof options, .reflect = true};
    const struct shadermend_result *result = shadermend_compile(NULL, text, &options);

    fputs(result->log, stderr);
    if (!result->succeeded)
        return 1;
    open_device();
    VkPipeline pipeline = make_pipeline(result);
    const uint32_t *out = bind_buffer(result->reflection->entry_points->bindings);
    dispatch(pipeline);
    printf("%u %u %u %u\n", out[0], out[1], out[2], out[3]);
    shadermend_result_free(result);
}
