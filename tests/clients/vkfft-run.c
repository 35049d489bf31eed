/* Transforms a known signal with VkFFT and compares the result with a direct DFT. */
#define VKFFT_BACKEND 0
#include <glslang/Public/resource_limits_c.h>

#include "vkFFT.h"

enum { MAX_POINTS = 1024 };

int main(void)
{
    VkInstance instance;
    VkApplicationInfo info = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "vkfft-run",
                              .apiVersion = VK_API_VERSION_1_1};
    if (vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                 .pApplicationInfo = &info},
                         NULL, &instance))
        return 2;
    VkPhysicalDevice gpu;
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu);
    VkDevice device;
    VkDeviceQueueCreateInfo family = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                      .pQueuePriorities = &(float){1}};
    if (vkCreateDevice(gpu,
                       &(VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                             .queueCreateInfoCount = 1,
                                             .pQueueCreateInfos = &family},
                       NULL, &device))
        return 2;
    VkQueue queue;
    VkCommandPool pool;
    VkFence fence;
    vkGetDeviceQueue(device, 0, 0, &queue);
    vkCreateCommandPool(device,
                        &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
                        NULL, &pool);
    vkCreateFence(device, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &fence);

    /* Lavapipe's memory type 0 is host visible and coherent. */
    uint64_t bytes = MAX_POINTS * 2 * sizeof(float);
    VkBuffer buffer;
    VkDeviceMemory memory;
    float *data;
    vkCreateBuffer(device,
                   &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes,
                                         .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
                   NULL, &buffer);
    vkAllocateMemory(
        device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = bytes},
        NULL, &memory);
    vkBindBufferMemory(device, buffer, memory, 0);
    vkMapMemory(device, memory, 0, bytes, 0, (void **)&data);

    glslang_initialize_process();
    static const int sizes[] = {64, 105, 1024};
    int failed = 0;
    for (int s = 0; s < 3; s++) {
        int n = sizes[s];
        VkFFTApplication fft = {0};
        VkFFTConfiguration config = {.FFTdim = 1,
                                     .size = {n, 1, 1},
                                     .physicalDevice = &gpu,
                                     .device = &device,
                                     .queue = &queue,
                                     .commandPool = &pool,
                                     .fence = &fence,
                                     .isCompilerInitialized = 1,
                                     .buffer = &buffer,
                                     .bufferSize = &bytes};
        if (initializeVkFFT(&fft, config))
            return 2;
        for (int i = 0; i < n; i++) {
            data[2 * i] = i * 37 % 101 / 50.0f - 1;
            data[2 * i + 1] = 0;
        }
        VkCommandBuffer commands;
        vkAllocateCommandBuffers(
            device,
            &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool, .commandBufferCount = 1},
            &commands);
        vkBeginCommandBuffer(
            commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
        VkFFTAppend(&fft, -1, &(VkFFTLaunchParams){.commandBuffer = &commands});
        vkEndCommandBuffer(commands);
        vkQueueSubmit(queue, 1,
                      &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                      .pCommandBuffers = &commands},
                      VK_NULL_HANDLE);
        vkQueueWaitIdle(queue);

        int ok = 1;
        for (int k = 0; k < n; k++) {
            double re = 0, im = 0;
            for (int i = 0; i < n; i++) {
                double x = i * 37 % 101 / 50.0 - 1, angle = -2 * M_PI * i * k / n;
                re += x * cos(angle);
                im += x * sin(angle);
            }
            ok &= hypot(data[2 * k] - re, data[2 * k + 1] - im) < 1e-2;
        }
        uint32_t hash = 2166136261u;
        for (size_t i = 0; i < n * 2 * sizeof(float); i++)
            hash = (hash ^ ((unsigned char *)data)[i]) * 16777619u;
        printf("%s fft%d %08x\n", ok ? "ok  " : "FAIL", n, hash);
        failed += !ok;
        deleteVkFFT(&fft);
    }
    printf("%d passed, %d failed\n", 3 - failed, failed);
    return failed != 0;
}
