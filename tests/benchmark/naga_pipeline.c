/* benchmark_naga_pipeline FOLDER
 *
 * Has wgpu create the pipeline of the folder's job.json, for the layer to dump naga's SPIR-V. */
#include "tests/benchmark/naga.h"
#include "tests/support/support.h"
#include "tests/wgsl/runner/jobs.h"

#include <string.h>

enum { ATTRIBUTE_LIMIT = 16, ATTRIBUTE_SIZE = 16 };

static WGPUStringView entry_of(const cJSON *job, const char *stage)
{
    return (WGPUStringView){string_at(job, stage), WGPU_STRLEN};
}

static WGPUVertexFormat format_of(const char *name)
{
    return !strcmp(name, "uint32x4")   ? WGPUVertexFormat_Uint32x4
           : !strcmp(name, "sint32x4") ? WGPUVertexFormat_Sint32x4
                                       : WGPUVertexFormat_Float32x4;
}

static void create_render_pipeline(WGPUDevice device, WGPUShaderModule module, const cJSON *job)
{
    WGPUVertexAttribute attributes[ATTRIBUTE_LIMIT];
    WGPUVertexBufferLayout buffer = {WGPUVertexStepMode_Vertex, .attributes = attributes};
    WGPUColorTargetState target = {.format = WGPUTextureFormat_RGBA32Float,
                                   .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {NULL, module, entry_of(job, "fragment"), .targetCount = 1,
                                  .targets = &target};
    const cJSON *item;

    cJSON_ArrayForEach(item, cJSON_GetObjectItem(job, "attributes")) {
        attributes[buffer.attributeCount++] =
            (WGPUVertexAttribute){format_of(string_at(item, "format")), buffer.arrayStride,
                                  (uint32_t)cJSON_GetObjectItem(item, "location")->valueint};
        buffer.arrayStride += ATTRIBUTE_SIZE;
    }
    WGPURenderPipelineDescriptor pipeline = {
        .vertex = {NULL, module, entry_of(job, "vertex"), .bufferCount = buffer.attributeCount > 0,
                   .buffers = &buffer},
        .primitive.topology = WGPUPrimitiveTopology_TriangleList,
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment,
    };
    wgpuDeviceCreateRenderPipeline(device, &pipeline);
}

int main(int argc, char **argv)
{
    struct arena arena = {0};

    if (argc != 2)
        test_fail("usage: benchmark_naga_pipeline FOLDER");
    struct os_file text = test_read_file(&arena, test_format(&arena, "%s/job.json", argv[1]));
    struct os_file code = test_read_file(&arena, test_format(&arena, "%s/shader.wgsl", argv[1]));
    cJSON *job = cJSON_ParseWithLength((const char *)text.bytes, text.size);
    WGPUDevice device = naga_start();
    WGPUShaderModule module = naga_create_module((const char *)code.bytes, code.size);

    if (string_at(job, "compute"))
        wgpuDeviceCreateComputePipeline(
            device,
            &(WGPUComputePipelineDescriptor){.compute = {NULL, module, entry_of(job, "compute")}});
    else
        create_render_pipeline(device, module, job);
    cJSON_Delete(job);
    arena_free(&arena);
    return 0;
}
