/* The functions that the layer puts in place of Vulkan's, by the file that defines them. */
#ifndef LAYER_HOOKS_H
#define LAYER_HOOKS_H

#include "vk/vulkan.h"

/* proc_addr.c */
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetInstanceProcAddr(VkInstance handle,
                                                                  const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle, const char *name);

/* device/instance.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkInstance *handle);
VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                const VkAllocationCallbacks *allocator);

/* device/messengers.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDebugUtilsMessengerEXT(
    VkInstance handle, const VkDebugUtilsMessengerCreateInfoEXT *info,
    const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *messenger);
VKAPI_ATTR void VKAPI_CALL hook_DestroyDebugUtilsMessengerEXT(
    VkInstance handle, VkDebugUtilsMessengerEXT messenger, const VkAllocationCallbacks *allocator);

/* device/queries.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateDeviceExtensionProperties(
    VkPhysicalDevice handle, const char *layer, uint32_t *count, VkExtensionProperties *extensions);
VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures(VkPhysicalDevice handle,
                                                          VkPhysicalDeviceFeatures *features);
VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2(VkPhysicalDevice handle,
                                                           VkPhysicalDeviceFeatures2 *features);
VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2KHR(VkPhysicalDevice handle,
                                                              VkPhysicalDeviceFeatures2 *features);
VKAPI_ATTR void VKAPI_CALL
hook_GetPhysicalDeviceProperties2(VkPhysicalDevice handle, VkPhysicalDeviceProperties2 *properties);
VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceProperties2KHR(
    VkPhysicalDevice handle, VkPhysicalDeviceProperties2 *properties);

/* device/logical_device.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *handle);
VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                              const VkAllocationCallbacks *allocator);

/* shaders/modules.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShaderModule(VkDevice handle,
                                                       const VkShaderModuleCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderModule *module);
VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderModule(VkDevice handle, VkShaderModule module,
                                                    const VkAllocationCallbacks *allocator);
VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice handle, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier);

/* shaders/layouts.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineLayout(VkDevice handle,
                                                         const VkPipelineLayoutCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkPipelineLayout *layout);
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDescriptorSetLayout(
    VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *layout);
VKAPI_ATTR void VKAPI_CALL hook_DestroyPipelineLayout(VkDevice handle, VkPipelineLayout layout,
                                                      const VkAllocationCallbacks *allocator);
VKAPI_ATTR void VKAPI_CALL hook_DestroyDescriptorSetLayout(VkDevice handle,
                                                           VkDescriptorSetLayout layout,
                                                           const VkAllocationCallbacks *allocator);

/* shaders/pipelines.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateComputePipelines(VkDevice handle, VkPipelineCache cache,
                                                           uint32_t count,
                                                           const VkComputePipelineCreateInfo *infos,
                                                           const VkAllocationCallbacks *allocator,
                                                           VkPipeline *pipelines);
VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *pipelines);
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines);

/* shaders/pipeline_binaries.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_GetPipelineKeyKHR(VkDevice handle,
                                                      const VkPipelineCreateInfoKHR *info,
                                                      VkPipelineBinaryKeyKHR *key);
VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineBinariesKHR(
    VkDevice handle, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *binaries);

/* shaders/shader_objects.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders);
VKAPI_ATTR VkResult VKAPI_CALL hook_GetShaderBinaryDataEXT(VkDevice handle, VkShaderEXT shader,
                                                           size_t *size, void *data);

/* device/queues.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit(VkQueue queue, uint32_t count,
                                                const VkSubmitInfo *submits, VkFence fence);
VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2(VkQueue queue, uint32_t count,
                                                 const VkSubmitInfo2 *submits, VkFence fence);
VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit2KHR(VkQueue queue, uint32_t count,
                                                    const VkSubmitInfo2 *submits, VkFence fence);
VKAPI_ATTR VkResult VKAPI_CALL hook_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info);

/* live/command_buffers.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateCommandBuffers(VkDevice handle,
                                                           const VkCommandBufferAllocateInfo *info,
                                                           VkCommandBuffer *buffers);
VKAPI_ATTR void VKAPI_CALL hook_FreeCommandBuffers(VkDevice handle, VkCommandPool pool,
                                                   uint32_t count, const VkCommandBuffer *buffers);
VKAPI_ATTR void VKAPI_CALL hook_DestroyCommandPool(VkDevice handle, VkCommandPool pool,
                                                   const VkAllocationCallbacks *allocator);
VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                       const VkCommandBufferBeginInfo *info);
VKAPI_ATTR void VKAPI_CALL hook_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                   const VkCommandBuffer *secondaries);
VKAPI_ATTR void VKAPI_CALL hook_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline pipeline);
VKAPI_ATTR void VKAPI_CALL hook_CmdBindShadersEXT(VkCommandBuffer handle, uint32_t count,
                                                  const VkShaderStageFlagBits *stages,
                                                  const VkShaderEXT *shaders);

/* live/originals.c */
VKAPI_ATTR void VKAPI_CALL hook_DestroyPipeline(VkDevice handle, VkPipeline pipeline,
                                                const VkAllocationCallbacks *allocator);
VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderEXT(VkDevice handle, VkShaderEXT shader,
                                                 const VkAllocationCallbacks *allocator);

/* live/retained.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass(VkDevice handle,
                                                     const VkRenderPassCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkRenderPass *pass);
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass2(VkDevice handle,
                                                      const VkRenderPassCreateInfo2 *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkRenderPass *pass);
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRenderPass2KHR(VkDevice handle,
                                                         const VkRenderPassCreateInfo2 *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkRenderPass *pass);
VKAPI_ATTR void VKAPI_CALL hook_DestroyRenderPass(VkDevice handle, VkRenderPass pass,
                                                  const VkAllocationCallbacks *allocator);

/* watch/waits.c */
VKAPI_ATTR VkResult VKAPI_CALL hook_DeviceWaitIdle(VkDevice handle);
VKAPI_ATTR VkResult VKAPI_CALL hook_QueueWaitIdle(VkQueue queue);
VKAPI_ATTR VkResult VKAPI_CALL hook_WaitForFences(VkDevice handle, uint32_t count,
                                                  const VkFence *fences, VkBool32 for_all,
                                                  uint64_t timeout);
VKAPI_ATTR VkResult VKAPI_CALL hook_GetFenceStatus(VkDevice handle, VkFence fence);
VKAPI_ATTR VkResult VKAPI_CALL hook_WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo *info,
                                                   uint64_t timeout);
VKAPI_ATTR VkResult VKAPI_CALL hook_WaitSemaphoresKHR(VkDevice handle,
                                                      const VkSemaphoreWaitInfo *info,
                                                      uint64_t timeout);
VKAPI_ATTR VkResult VKAPI_CALL hook_GetSemaphoreCounterValue(VkDevice handle, VkSemaphore semaphore,
                                                             uint64_t *value);
VKAPI_ATTR VkResult VKAPI_CALL hook_GetSemaphoreCounterValueKHR(VkDevice handle,
                                                                VkSemaphore semaphore,
                                                                uint64_t *value);

#endif
