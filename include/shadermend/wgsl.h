/* VK_SHADERMEND_wgsl: WGSL shaders for Vulkan, compiled by the Shadermend layer. For C99 and C++.
 *
 * Find the extension with vkEnumerateDeviceExtensionProperties() under the layer's name, and enable
 * it on the device. Neither the extension nor its structure type is registered with Khronos; the
 * layer removes both before it calls the driver. */
#ifndef SHADERMEND_WGSL_H
#define SHADERMEND_WGSL_H

#include <vulkan/vulkan_core.h>

#define SHADERMEND_LAYER_NAME "VK_LAYER_SHADERMEND_polyfill"

#define VK_SHADERMEND_wgsl 1
#define VK_SHADERMEND_WGSL_EXTENSION_NAME "VK_SHADERMEND_wgsl"
#define VK_SHADERMEND_WGSL_SPEC_VERSION 1

#define VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND ((VkStructureType)0x534D0001)

/* Chain it on a VkShaderModuleCreateInfo or a VkShaderCreateInfoEXT, whose own code the layer then
 * ignores. Nothing that it points to is needed once the call has returned. */
typedef struct VkShaderWgslCreateInfoSHADERMEND {
    VkStructureType sType;
    const void *pNext;
    size_t sourceSize;     /* in bytes, or 0 if a NUL ends the source */
    const char *pSource;   /* UTF-8 */
    const char *pFileName; /* what diagnostics call the source; may be NULL */
} VkShaderWgslCreateInfoSHADERMEND;

/* For pCode beside that structure, since a layer above Shadermend expects SPIR-V there: a valid
 * module whose vertex, fragment and compute entry points are all called "main" and do nothing. */
static const uint32_t shadermend_wgsl_stub[] = {
    0x07230203, 0x00010000, 0x00000000, 0x00000009, 0x00000000, /* SPIR-V 1.0 */
    0x00020011, 0x00000001, 0x0003000E, 0x00000000, 0x00000001, /* Shader, GLSL450 */
    0x0005000F, 0x00000000, 0x00000001, 0x6E69616D, 0x00000000, /* vertex entry point */
    0x0005000F, 0x00000004, 0x00000002, 0x6E69616D, 0x00000000, /* fragment entry point */
    0x0005000F, 0x00000005, 0x00000003, 0x6E69616D, 0x00000000, /* compute entry point */
    0x00030010, 0x00000002, 0x00000007, 0x00060010, 0x00000003, /* OriginUpperLeft, and */
    0x00000011, 0x00000001, 0x00000001, 0x00000001,             /* LocalSize 1 1 1 */
    0x00020013, 0x00000004, 0x00030021, 0x00000005, 0x00000004, /* void, and void() */
    0x00050036, 0x00000004, 0x00000001, 0x00000000, 0x00000005, /* the vertex function */
    0x000200F8, 0x00000006, 0x000100FD, 0x00010038,             /* returns */
    0x00050036, 0x00000004, 0x00000002, 0x00000000, 0x00000005, /* the fragment function */
    0x000200F8, 0x00000007, 0x000100FD, 0x00010038,             /* returns */
    0x00050036, 0x00000004, 0x00000003, 0x00000000, 0x00000005, /* the compute function */
    0x000200F8, 0x00000008, 0x000100FD, 0x00010038,             /* returns */
};

#endif
