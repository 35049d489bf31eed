/* Runs a WGSL compute shader on the first Vulkan device, and prints "3 6 9 12".
 *
 *   cc wgsl.c -I PREFIX/include -lvulkan -o wgsl && shadermend run -- ./wgsl
 *
 * It is also valid C++20. */
#include <shadermend/wgsl.h>

#include <stdio.h>
#include <stdlib.h>

static const char source[] = "@id(0) override factor: u32 = 2;\n"
                             "@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;\n"
                             "@compute @workgroup_size(4)\n"
                             "fn scale(@builtin(global_invocation_id) id: vec3u) {\n"
                             "    numbers[id.x] *= factor;\n"
                             "}\n";

enum { COUNT = 4 };

#define CHECK(call) check(call, #call)

static void check(VkResult result, const char *call)
{
    if (result < VK_SUCCESS) {
        fprintf(stderr, "%s gave %d\n", call, result);
        exit(EXIT_FAILURE);
    }
}

/* Without the layer, this gives VK_ERROR_EXTENSION_NOT_PRESENT. */
static VkDevice create_device(VkPhysicalDevice physical)
{
    const char *extension = VK_SHADERMEND_WGSL_EXTENSION_NAME;
    const float priority = 1;
    /* A real program would look for a family that computes. The first nearly always does. */
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = 1,
                               .ppEnabledExtensionNames = &extension};
    VkDevice device;

    CHECK(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, uint32_t factor)
{
    VkShaderWgslCreateInfoSHADERMEND wgsl = {
        .sType = VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND,
        .pSource = source,
        .pFileName = "scale.wgsl"};
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .pNext = &wgsl,
                                     .codeSize = sizeof shadermend_wgsl_stub,
                                     .pCode = shadermend_wgsl_stub};
    VkSpecializationMapEntry entry = {.constantID = 0, .size = sizeof factor};
    VkSpecializationInfo overrides = {1, &entry, sizeof factor, &factor};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "scale",
                  .pSpecializationInfo = &overrides},
        .layout = layout};
    VkPipeline pipeline;

    CHECK(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    return pipeline;
}

/* From here on it is plain Vulkan. */

static VkDeviceMemory back_buffer(VkPhysicalDevice physical, VkDevice device, VkBuffer buffer)
{
    const VkFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties kinds;
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    uint32_t type = 0;

    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    while (!(needs.memoryTypeBits >> type & 1) || wanted & ~kinds.memoryTypes[type].propertyFlags)
        type++;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    CHECK(vkAllocateMemory(device, &info, NULL, &memory));
    CHECK(vkBindBufferMemory(device, buffer, memory, 0));
    return memory;
}

static void dispatch(VkDevice device, VkPipeline pipeline, VkPipelineLayout layout,
                     VkDescriptorSet set)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands;
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    VkQueue queue;

    CHECK(vkCreateCommandPool(device, &pool, NULL, &one.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &one, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(device, one.commandPool, NULL);
}

/* @group(0) @binding(0) is set 0, binding 0. */
static void scale(VkDevice device, VkBuffer buffer, uint32_t factor)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayoutCreateInfo bindings = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                NULL, 0, 1, &binding};
    VkDescriptorSetLayout set_layout;
    VkPipelineLayoutCreateInfo sets = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1,
                                       &set_layout};
    VkPipelineLayout layout;
    CHECK(vkCreateDescriptorSetLayout(device, &bindings, NULL, &set_layout));
    CHECK(vkCreatePipelineLayout(device, &sets, NULL, &layout));

    VkDescriptorPoolSize size = {binding.descriptorType, 1};
    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 1, &size};
    VkDescriptorSetAllocateInfo one = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                       VK_NULL_HANDLE, 1, &set_layout};
    VkDescriptorBufferInfo range = {buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .descriptorCount = 1,
                                  .descriptorType = binding.descriptorType,
                                  .pBufferInfo = &range};
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &one.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &one, &write.dstSet));
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);

    VkPipeline pipeline = create_pipeline(device, layout, factor);
    dispatch(device, pipeline, layout, write.dstSet);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyDescriptorPool(device, one.descriptorPool, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
}

int main(void)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0, &application};
    VkBufferCreateInfo storage = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = COUNT * sizeof(uint32_t),
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    uint32_t count = 1, *numbers;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkBuffer buffer;

    CHECK(vkCreateInstance(&info, NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
    if (!count)
        check(VK_ERROR_INITIALIZATION_FAILED, "the search for a device");
    VkDevice device = create_device(physical);
    CHECK(vkCreateBuffer(device, &storage, NULL, &buffer));
    VkDeviceMemory memory = back_buffer(physical, device, buffer);
    CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&numbers));

    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i + 1;
    scale(device, buffer, 3);
    printf("%u %u %u %u\n", numbers[0], numbers[1], numbers[2], numbers[3]);

    vkDestroyBuffer(device, buffer, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
