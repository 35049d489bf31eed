/* The recorder's creation calls, and the driver that it can pretend to be. */
#include "tests/layer/recorder.h"

#include "base/hash.h"
#include "ir/grammar/spirv.h"
#include "vk/chain.h"

#include <string.h>

#define NEXT(name) ((PFN_vk##name)recorder_get_next(device, "vk" #name))

static uint64_t note_code(const void *code, size_t size)
{
    struct recorded_shader shader = {code, size, hash_bytes(code, size)};
    const uint32_t *words = code;
    size_t count = size / sizeof *words;

    for (size_t i = 5; i + 1 < count && words[i] >> 16; i += words[i] >> 16) {
        SpvOp op = words[i] & SpvOpCodeMask;

        shader.negates |= op == SpvOpFNegate;
        shader.is_specializable |= op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstantOp;
        shader.kills |= op == SpvOpKill;
        shader.has_half_io |=
            op == SpvOpCapability && words[i + 1] == SpvCapabilityStorageInputOutput16;
    }
    if (recorder.shader_count < RECORDER_SHADER_LIMIT)
        recorder.shaders[recorder.shader_count] = shader;
    recorder.shader_count++;
    return shader.hash;
}

static uint64_t note_stages(const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    uint64_t key = 0;

    for (uint32_t i = 0; i < count && !recorder.skips_stages; i++) {
        const VkShaderModuleCreateInfo *chained =
            chain_find(stages[i].pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
        uint64_t hash = (uint64_t)stages[i].module;

        if (!hash && chained)
            hash = note_code(chained->pCode, chained->codeSize);
        key = hash_mix(key, hash);
    }
    return key;
}

/* Returns the pipeline's key. */
static uint64_t note_pipeline(const void *info)
{
    const VkComputePipelineCreateInfo *compute = info;
    const VkGraphicsPipelineCreateInfo *graphics = info;
    const VkRayTracingPipelineCreateInfoKHR *ray_tracing = info;

    switch (*(const VkStructureType *)info) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return note_stages(&compute->stage, 1);
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return note_stages(graphics->pStages, graphics->stageCount);
    default:
        return note_stages(ray_tracing->pStages, ray_tracing->stageCount);
    }
}

static void compile_or_load(const VkBaseInStructure *info)
{
    const VkPipelineBinaryInfoKHR *binaries =
        chain_find(info, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);

    if (binaries && binaries->pPipelineBinaries)
        recorder.loaded_binary = (uint64_t)binaries->pPipelineBinaries[0];
    else
        recorder.compiled_key = note_pipeline(info);
}

static VkResult note_pipelines(const void *infos, uint32_t count, size_t size, size_t layout_offset,
                               VkPipeline *pipelines)
{
    VkResult result = VK_SUCCESS;

    recorder.infos = infos;
    recorder.info_count = count;
    if (recorder.on_pipelines)
        recorder.on_pipelines(infos);
    for (uint32_t i = 0; i < count; i++) {
        const char *info = (const char *)infos + i * size;

        compile_or_load((const void *)info);
        memcpy(&pipelines[i], info + layout_offset, sizeof *pipelines);
        if (recorder.failing_tag && (uint64_t)pipelines[i] == recorder.failing_tag) {
            pipelines[i] = VK_NULL_HANDLE;
            result = VK_PIPELINE_COMPILE_REQUIRED;
        }
    }
    return result;
}

#define NOTE_PIPELINES(type)                                                                       \
    note_pipelines(infos, count, sizeof(type), offsetof(type, layout), pipelines)

static VKAPI_ATTR VkResult VKAPI_CALL CreateShaderModule(VkDevice device,
                                                         const VkShaderModuleCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkShaderModule *module)
{
    *module = (VkShaderModule)note_code(info->pCode, info->codeSize);
    VkResult result = recorder.is_driver
                          ? recorder.module_result
                          : NEXT(CreateShaderModule)(device, info, allocator, module);

    recorder.live_modules += result == VK_SUCCESS;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL DestroyShaderModule(VkDevice device, VkShaderModule module,
                                                      const VkAllocationCallbacks *allocator)
{
    recorder.live_modules--;
    if (!recorder.is_driver)
        NEXT(DestroyShaderModule)(device, module, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL
CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                       const VkComputePipelineCreateInfo *infos,
                       const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    VkResult result = NOTE_PIPELINES(VkComputePipelineCreateInfo);

    if (recorder.is_driver)
        return result;
    return NEXT(CreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL
CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                        const VkGraphicsPipelineCreateInfo *infos,
                        const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    VkResult result = NOTE_PIPELINES(VkGraphicsPipelineCreateInfo);

    if (recorder.is_driver)
        return result;
    return NEXT(CreateGraphicsPipelines)(device, cache, count, infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateRayTracingPipelinesKHR(
    VkDevice device, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines)
{
    VkResult result = NOTE_PIPELINES(VkRayTracingPipelineCreateInfoKHR);

    recorder.operation = operation;
    if (recorder.is_driver)
        return operation ? VK_OPERATION_DEFERRED_KHR : result;
    return NEXT(CreateRayTracingPipelinesKHR)(device, operation, cache, count, infos, allocator,
                                              pipelines);
}

static VKAPI_ATTR void VKAPI_CALL DestroyPipeline(VkDevice device, VkPipeline pipeline,
                                                  const VkAllocationCallbacks *allocator)
{
    if (!recorder.is_driver)
        NEXT(DestroyPipeline)(device, pipeline, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL CreateShadersEXT(VkDevice device, uint32_t count,
                                                       const VkShaderCreateInfoEXT *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderEXT *shaders)
{
    if (recorder.on_shader_objects)
        recorder.on_shader_objects(infos);
    recorder.infos = infos;
    recorder.info_count = count;
    for (uint32_t i = 0; i < count; i++) {
        shaders[i] = (VkShaderEXT)note_code(infos[i].pCode, infos[i].codeSize);
        if (infos[i].codeType == VK_SHADER_CODE_TYPE_BINARY_EXT)
            memcpy(&shaders[i], infos[i].pCode, sizeof *shaders);
    }
    return recorder.is_driver ? VK_SUCCESS
                              : NEXT(CreateShadersEXT)(device, count, infos, allocator, shaders);
}

/* The mock driver's binary starts with the shader's handle. */
static VKAPI_ATTR VkResult VKAPI_CALL GetShaderBinaryDataEXT(VkDevice device, VkShaderEXT shader,
                                                             size_t *size, void *data)
{
    if (!recorder.is_driver)
        return NEXT(GetShaderBinaryDataEXT)(device, shader, size, data);
    if (data && *size < RECORDER_BINARY_SIZE) {
        *size = 0;
        return VK_INCOMPLETE;
    }
    *size = RECORDER_BINARY_SIZE;
    if (data)
        memcpy(memset(data, 0, *size), &shader, sizeof shader);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL GetShaderModuleIdentifierEXT(
    VkDevice device, VkShaderModule module, VkShaderModuleIdentifierEXT *identifier)
{
    identifier->identifierSize = sizeof module;
    if (recorder.is_driver)
        memcpy(identifier->identifier, &module, sizeof module);
    else
        NEXT(GetShaderModuleIdentifierEXT)(device, module, identifier);
}

static VKAPI_ATTR void VKAPI_CALL GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice device, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier)
{
    uint64_t hash = note_code(info->pCode, info->codeSize);

    if (recorder.is_driver)
        GetShaderModuleIdentifierEXT(device, (VkShaderModule)hash, identifier);
    else
        NEXT(GetShaderModuleCreateInfoIdentifierEXT)(device, info, identifier);
}

/* The mock driver's keys are shorter than a fingerprint, as Vulkan allows. */
static VKAPI_ATTR VkResult VKAPI_CALL GetPipelineKeyKHR(VkDevice device,
                                                        const VkPipelineCreateInfoKHR *info,
                                                        VkPipelineBinaryKeyKHR *key)
{
    uint64_t hash = info ? note_pipeline(info->pNext) : 1;

    if (!recorder.is_driver)
        return NEXT(GetPipelineKeyKHR)(device, info, key);
    key->keySize = sizeof hash;
    memcpy(key->key, &hash, sizeof hash);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL CreatePipelineBinariesKHR(
    VkDevice device, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *binaries)
{
    uint64_t key = info->pPipelineCreateInfo ? note_pipeline(info->pPipelineCreateInfo->pNext) : 0;

    if (!recorder.is_driver)
        return NEXT(CreatePipelineBinariesKHR)(device, info, allocator, binaries);
    if (key != recorder.compiled_key)
        return VK_PIPELINE_BINARY_MISSING_KHR;
    binaries->pipelineBinaryCount = 1;
    if (binaries->pPipelineBinaries)
        binaries->pPipelineBinaries[0] = (VkPipelineBinaryKHR)key;
    return VK_SUCCESS;
}

#define ROW(name)                                                                                  \
    {                                                                                              \
        "vk" #name, (PFN_vkVoidFunction)name                                                       \
    }

PFN_vkVoidFunction recorder_hook(const char *name)
{
    static const struct recorder_row hooks[] = {
        ROW(CreateComputePipelines),
        ROW(CreateGraphicsPipelines),
        ROW(CreatePipelineBinariesKHR),
        ROW(CreateRayTracingPipelinesKHR),
        ROW(CreateShaderModule),
        ROW(CreateShadersEXT),
        ROW(DestroyPipeline),
        ROW(DestroyShaderModule),
        ROW(GetPipelineKeyKHR),
        ROW(GetShaderBinaryDataEXT),
        ROW(GetShaderModuleCreateInfoIdentifierEXT),
        ROW(GetShaderModuleIdentifierEXT),
    };

    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        if (strcmp(hooks[i].name, name) == 0)
            return hooks[i].function;
    }
    return NULL;
}
