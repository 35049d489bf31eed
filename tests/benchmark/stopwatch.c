/* The layer with a clock above it and one below, at the calls that real programs use. When the
 * process ends, it appends a round to the file BENCHMARK_OUTPUT: the time between the clocks, and
 * the time below them. Reading the inner clock counts as the layer's time. A second round has, in
 * place of the time below, that from the first call to the last by the wall clock.
 *
 * With BENCHMARK_FRAMES set the clocks stand at the calls of a frame, and not at those that create
 * shaders. */
#include "layer/hooks.h"
#include "tests/benchmark/rounds.h"
#include "vk/chain.h"

#include "base/macros.h"
#include "base/os.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum side { ABOVE, BELOW, SIDE_COUNT };

static atomic_uint_least64_t nanoseconds[SIDE_COUNT];

static atomic_uint_least64_t first_millisecond, last_millisecond;

static VkResult stop(enum side side, double start, VkResult result)
{
    nanoseconds[side] += (uint64_t)((thread_seconds() - start) * 1e9);
    if (side == ABOVE) {
        last_millisecond = os_milliseconds();
        atomic_compare_exchange_strong(&first_millisecond, &(uint_least64_t){0}, last_millisecond);
    }
    return result;
}

/* Every device has the same driver, so one function a side is enough. */
#define TIMED(name, side, parameters, arguments)                                                   \
    static VKAPI_ATTR VkResult VKAPI_CALL name##_##side parameters                                 \
    {                                                                                              \
        double start = thread_seconds();                                                           \
        return stop(side, start, ((PFN_vk##name)next_##name[side])arguments);                      \
    }
#define TIMED_CALL(name, parameters, arguments)                                                    \
    static PFN_vkVoidFunction next_##name[SIDE_COUNT];                                             \
    TIMED(name, ABOVE, parameters, arguments)                                                      \
    TIMED(name, BELOW, parameters, arguments)

typedef const VkAllocationCallbacks *allocator;

TIMED_CALL(CreateShaderModule,
           (VkDevice d, const VkShaderModuleCreateInfo *info, allocator a, VkShaderModule *made),
           (d, info, a, made))
TIMED_CALL(CreateShadersEXT,
           (VkDevice d, uint32_t n, const VkShaderCreateInfoEXT *info, allocator a,
            VkShaderEXT *made),
           (d, n, info, a, made))
TIMED_CALL(CreateComputePipelines,
           (VkDevice d, VkPipelineCache cache, uint32_t n, const VkComputePipelineCreateInfo *info,
            allocator a, VkPipeline *made),
           (d, cache, n, info, a, made))
TIMED_CALL(CreateGraphicsPipelines,
           (VkDevice d, VkPipelineCache cache, uint32_t n, const VkGraphicsPipelineCreateInfo *info,
            allocator a, VkPipeline *made),
           (d, cache, n, info, a, made))

TIMED_CALL(BeginCommandBuffer, (VkCommandBuffer commands, const VkCommandBufferBeginInfo *info),
           (commands, info))
TIMED_CALL(QueueSubmit, (VkQueue q, uint32_t n, const VkSubmitInfo *info, VkFence fence),
           (q, n, info, fence))
TIMED_CALL(QueuePresentKHR, (VkQueue q, const VkPresentInfoKHR *info), (q, info))

static PFN_vkVoidFunction next_CmdBindPipeline[SIDE_COUNT];

#define TIMED_BIND(side)                                                                           \
    static VKAPI_ATTR void VKAPI_CALL CmdBindPipeline_##side(                                      \
        VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)                  \
    {                                                                                              \
        double start = thread_seconds();                                                           \
        ((PFN_vkCmdBindPipeline)next_CmdBindPipeline[side])(commands, point, pipeline);            \
        stop(side, start, VK_SUCCESS);                                                             \
    }

TIMED_BIND(ABOVE)
TIMED_BIND(BELOW)

#define ROW(name)                                                                                  \
    {                                                                                              \
        "vk" #name, next_##name,                                                                   \
        {                                                                                          \
            (PFN_vkVoidFunction) name##_ABOVE, (PFN_vkVoidFunction)name##_BELOW                    \
        }                                                                                          \
    }

static PFN_vkVoidFunction timed(enum side side, const char *name, PFN_vkVoidFunction next)
{
    static const struct call {
        const char *name;
        PFN_vkVoidFunction *next, timed[SIDE_COUNT];
    } creations[] = {ROW(CreateShaderModule), ROW(CreateShadersEXT), ROW(CreateComputePipelines),
                     ROW(CreateGraphicsPipelines)},
      frames[COUNT_OF(creations)] = {ROW(BeginCommandBuffer), ROW(CmdBindPipeline),
                                     ROW(QueueSubmit), ROW(QueuePresentKHR)};
    const struct call *calls = os_variable("BENCHMARK_FRAMES") ? frames : creations;

    for (size_t i = 0; next && i < COUNT_OF(creations); i++) {
        if (strcmp(name, calls[i].name) == 0) {
            calls[i].next[side] = next;
            return calls[i].timed[side];
        }
    }
    return next;
}

static PFN_vkGetDeviceProcAddr get_of_driver;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_below(VkDevice device, const char *name)
{
    return timed(BELOW, name, get_of_driver(device, name));
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_above(VkDevice device, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_above;
    return timed(ABOVE, name, hook_GetDeviceProcAddr(device, name));
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info, allocator a,
                                                    VkDevice *device)
{
    CHAIN_FOR_EACH(structure, info->pNext) {
        const VkLayerDeviceCreateInfo *loader = (const VkLayerDeviceCreateInfo *)structure;

        if (structure->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO &&
            loader->function == VK_LAYER_LINK_INFO) {
            get_of_driver = loader->u.pLayerInfo->pfnNextGetDeviceProcAddr;
            loader->u.pLayerInfo->pfnNextGetDeviceProcAddr = get_below;
        }
    }
    return hook_CreateDevice(physical, info, a, device);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_of_instance(VkInstance instance,
                                                                const char *name)
{
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_of_instance;
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_above;
    if (strcmp(name, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)create_device;
    return hook_GetInstanceProcAddr(instance, name);
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL stopwatch_negotiate(VkNegotiateLayerInterface *interface);

VKAPI_ATTR VkResult VKAPI_CALL stopwatch_negotiate(VkNegotiateLayerInterface *interface)
{
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = get_of_instance;
    interface->pfnGetDeviceProcAddr = get_above;
    return VK_SUCCESS;
}

__attribute__((destructor)) static void report(void)
{
    const char *path = os_variable("BENCHMARK_OUTPUT");
    unsigned long long own = nanoseconds[ABOVE] - nanoseconds[BELOW];
    char lines[128];
    int length = snprintf(lines, sizeof lines, "calls\t%llue-9\t%llue-9\nwall\t%llue-9\t%llue-3\n",
                          own, (unsigned long long)nanoseconds[BELOW], own,
                          (unsigned long long)(last_millisecond - first_millisecond));

    if (path && nanoseconds[BELOW])
        os_append_lines(path, lines, (size_t)length);
}
