#include "tests/audit/device/failing_driver.h"

#include "base/macros.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

static volatile uint32_t failure;

static void stop_for_a_second(void)
{
    pid_t stopped = getpid();
    pid_t other = fork();

    if (other) {
        waitpid(other, NULL, 0);
        return;
    }
    kill(stopped, SIGSTOP);
    sleep(1);
    kill(stopped, SIGCONT);
    _exit(0);
}

EXPORTED VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo,
                                       const VkAllocationCallbacks *pAllocator,
                                       VkShaderModule *pShaderModule)
{
    PFN_vkCreateShaderModule next = (PFN_vkCreateShaderModule)dlsym(RTLD_NEXT, __func__);

    if (failure == CRASHES_ON_THE_NEXT_MODULE)
        abort();
    failure = pCreateInfo->pCode[GENERATOR_WORD];
    if (failure == REJECTS)
        return VK_ERROR_UNKNOWN;
    if (failure == CRASHES_COMPILING)
        raise(SIGSEGV);
    if (failure == EXITS_COMPILING)
        exit(0);
    if (failure == IS_KILLED_COMPILING)
        raise(SIGKILL);
    if (failure == IS_HELD_UP_COMPILING)
        stop_for_a_second();
    while (failure == SPINS_COMPILING)
        continue;
    return next(device, pCreateInfo, pAllocator, pShaderModule);
}

EXPORTED VkResult vkQueueWaitIdle(VkQueue queue)
{
    VkResult result = ((PFN_vkQueueWaitIdle)dlsym(RTLD_NEXT, __func__))(queue);

    if (failure == CRASHES_RUNNING)
        abort();
    while (failure == SLEEPS_RUNNING)
        pause();
    return failure == LOSES_THE_DEVICE ? VK_ERROR_DEVICE_LOST : result;
}
