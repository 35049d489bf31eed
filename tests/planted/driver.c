/* A Vulkan driver that hands every call to the one in SHADERMEND_TEST_DRIVER, after it has planted
 * the fault in SHADERMEND_TEST_FAULT in the shaders. tests/planted/with-fault sets both. */
#include "tests/planted/faults.h"
#include "tests/support/support.h"
#include "vk/chain.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vk_icd.h>

static _Atomic(PFN_vkGetDeviceProcAddr) next_get_device_proc_addr;

#define NEXT(device, name) ((PFN_##name)next_get_device_proc_addr(device, #name))

static void *driver_symbol(const char *name)
{
    const char *path = getenv("SHADERMEND_TEST_DRIVER");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    void *symbol = library ? dlsym(library, name) : NULL;

    if (!symbol)
        test_fail("SHADERMEND_TEST_DRIVER names no driver: %s", path ? dlerror() : "it is not set");
    return symbol;
}

#define DRIVER(name) ((PFN_##name)driver_symbol(#name))

/* NULL for none. It is read each time, so one process can try several. */
static const struct fault *chosen_fault(void)
{
    const char *name = getenv("SHADERMEND_TEST_FAULT");

    if (!name || !strcmp(name, "none"))
        return NULL;
    const struct fault *fault = fault_named(name);
    if (!fault)
        test_fail("SHADERMEND_TEST_FAULT: there is no fault '%s'; `plant list` names them", name);
    return fault;
}

/* Replaces the code by one in the job's arena, and says whether the fault is present. */
static bool plant(struct job *job, const uint32_t **words, size_t *size)
{
    const struct fault *fault = chosen_fault();
    struct planted planted;

    if (!fault || !fault_plant(job, fault, (struct code){*words, *size}, &planted))
        return false;
    *words = planted.code.words;
    *size = planted.code.size;
    return planted.places.count;
}

/* Compiles a shader in which the fault is present. False if the compiler refuses it. */
static bool survives_compiler(void)
{
    enum fault_symptom symptom = chosen_fault()->symptom;

    if (symptom == FAULT_CRASHES)
        raise(SIGSEGV);
    if (symptom == FAULT_HANGS) {
        for (;;)
            pause();
    }
    return symptom != FAULT_REFUSES;
}

/* --- Modules. A compiler meets them only in a pipeline, so the faulty ones are remembered. --- */

static pthread_mutex_t faulty_lock = PTHREAD_MUTEX_INITIALIZER;
static struct faulty_module {
    VkShaderModule handle;
    struct faulty_module *next;
} * faulty_modules;

/* The link that holds the module, or else the list's end. The caller has the lock. */
static struct faulty_module **link_of(VkShaderModule handle)
{
    struct faulty_module **link = &faulty_modules;

    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static bool is_faulty(VkShaderModule handle)
{
    pthread_mutex_lock(&faulty_lock);
    bool found = *link_of(handle);
    pthread_mutex_unlock(&faulty_lock);
    return found;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice device,
                                                    const VkShaderModuleCreateInfo *original,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkShaderModule *handle)
{
    VkShaderModuleCreateInfo info = *original;
    struct job job = {0};
    bool faulty = plant(&job, &info.pCode, &info.codeSize);
    VkResult result = NEXT(device, vkCreateShaderModule)(device, &info, allocator, handle);

    job_free(&job);
    if (result == VK_SUCCESS && faulty) {
        struct faulty_module *module = malloc(sizeof *module);
        if (!module)
            test_fail("out of memory");
        pthread_mutex_lock(&faulty_lock);
        *module = (struct faulty_module){*handle, faulty_modules};
        faulty_modules = module;
        pthread_mutex_unlock(&faulty_lock);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_module(VkDevice device, VkShaderModule handle,
                                                 const VkAllocationCallbacks *allocator)
{
    pthread_mutex_lock(&faulty_lock);
    struct faulty_module **link = link_of(handle), *module = *link;
    if (module)
        *link = module->next;
    pthread_mutex_unlock(&faulty_lock);
    free(module);
    NEXT(device, vkDestroyShaderModule)(device, handle, allocator);
}

/* --- Pipelines and shader objects. One refusal fails the whole call. --- */

static bool compile_stage(struct job *job, VkPipelineShaderStageCreateInfo *stage)
{
    VkShaderModuleCreateInfo *info =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);

    if (stage->module || !info)
        return !is_faulty(stage->module) || survives_compiler();
    info = chain_edit(&job->arena, &stage->pNext, info);
    if (!info)
        test_fail("the chain of a shader stage cannot be copied");
    return !plant(job, &info->pCode, &info->codeSize) || survives_compiler();
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_compute_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                         const VkComputePipelineCreateInfo *originals,
                         const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    struct job job = {0};
    VkComputePipelineCreateInfo *infos = test_copy(&job.arena, originals, count * sizeof *infos);
    VkResult result = VK_ERROR_UNKNOWN;
    bool accepted = true;

    for (uint32_t i = 0; i < count; i++) {
        pipelines[i] = VK_NULL_HANDLE;
        accepted &= compile_stage(&job, &infos[i].stage);
    }
    if (accepted)
        result = NEXT(device, vkCreateComputePipelines)(device, cache, count, infos, allocator,
                                                        pipelines);
    job_free(&job);
    return result;
}

static bool compile_stages(struct job *job, VkGraphicsPipelineCreateInfo *info)
{
    bool accepted = true;

    if (!info->stageCount)
        return true;
    VkPipelineShaderStageCreateInfo *stages =
        test_copy(&job->arena, info->pStages, info->stageCount * sizeof *stages);
    for (uint32_t i = 0; i < info->stageCount; i++)
        accepted &= compile_stage(job, &stages[i]);
    info->pStages = stages;
    return accepted;
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_graphics_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                          const VkGraphicsPipelineCreateInfo *originals,
                          const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    struct job job = {0};
    VkGraphicsPipelineCreateInfo *infos = test_copy(&job.arena, originals, count * sizeof *infos);
    VkResult result = VK_ERROR_UNKNOWN;
    bool accepted = true;

    for (uint32_t i = 0; i < count; i++) {
        pipelines[i] = VK_NULL_HANDLE;
        accepted &= compile_stages(&job, &infos[i]);
    }
    if (accepted)
        result = NEXT(device, vkCreateGraphicsPipelines)(device, cache, count, infos, allocator,
                                                         pipelines);
    job_free(&job);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice device, uint32_t count,
                                                     const VkShaderCreateInfoEXT *originals,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders)
{
    struct job job = {0};
    VkShaderCreateInfoEXT *infos = test_copy(&job.arena, originals, count * sizeof *infos);
    VkResult result = VK_ERROR_INITIALIZATION_FAILED;
    bool accepted = true;

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *words = infos[i].pCode;

        shaders[i] = VK_NULL_HANDLE;
        if (infos[i].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
            accepted &= !plant(&job, &words, &infos[i].codeSize) || survives_compiler();
        infos[i].pCode = words;
    }
    if (accepted)
        result = NEXT(device, vkCreateShadersEXT)(device, count, infos, allocator, shaders);
    job_free(&job);
    return result;
}

/* --- The loader's interface to a driver --- */

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device,
                                                                     const char *name);

static PFN_vkVoidFunction hook_or(PFN_vkVoidFunction next, const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } hooks[] = {
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)get_device_proc_addr},
        {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module},
        {"vkDestroyShaderModule", (PFN_vkVoidFunction)destroy_module},
        {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_compute_pipelines},
        {"vkCreateGraphicsPipelines", (PFN_vkVoidFunction)create_graphics_pipelines},
        {"vkCreateShadersEXT", (PFN_vkVoidFunction)create_shaders},
    };

    for (size_t i = 0; next && i < COUNT_OF(hooks); i++) {
        if (!strcmp(name, hooks[i].name))
            return hooks[i].function;
    }
    return next;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device,
                                                                     const char *name)
{
    return hook_or(next_get_device_proc_addr(device, name), name);
}

EXPORTED VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    chosen_fault(); /* A misspelled name fails at once, and not with the first shader. */
    return DRIVER(vk_icdNegotiateLoaderICDInterfaceVersion)(version);
}

EXPORTED VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                            const char *name)
{
    PFN_vkVoidFunction next = DRIVER(vk_icdGetInstanceProcAddr)(instance, name);

    if (next && !strcmp(name, "vkGetDeviceProcAddr"))
        next_get_device_proc_addr = (PFN_vkGetDeviceProcAddr)next;
    return hook_or(next, name);
}

/* Older headers misspell `instance`.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORTED VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL
vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name)
{
    return DRIVER(vk_icdGetPhysicalDeviceProcAddr)(instance, name);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
