/* Runs one WGSL compute shader on wgpu-native's Vulkan backend and prints the
 * 64 words of its storage buffer. The shader has the entry point "main" and one
 * read_write buffer at group 0, binding 0. Word i starts as the float i * 0.3 - 9.
 */
#include <stdio.h>
#include <wgpu.h>

enum { WORDS = 64, BYTES = WORDS * 4 };

static void got_adapter(WGPURequestAdapterStatus s, WGPUAdapter a, WGPUStringView m, void *out,
                        void *u)
{
    *(WGPUAdapter *)out = a;
}

static void got_device(WGPURequestDeviceStatus s, WGPUDevice d, WGPUStringView m, void *out,
                       void *u)
{
    *(WGPUDevice *)out = d;
}

static void mapped(WGPUMapAsyncStatus s, WGPUStringView m, void *u1, void *u2)
{
}

int main(int argc, char **argv)
{
    static char source[1 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t length = fread(source, 1, sizeof source, file);
    fclose(file);

    WGPUInstanceExtras vulkan = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Vulkan};
    WGPUInstance instance =
        wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &vulkan.chain});
    WGPUAdapter adapter = NULL;
    wgpuInstanceRequestAdapter(
        instance, NULL,
        (WGPURequestAdapterCallbackInfo){.callback = got_adapter, .userdata1 = &adapter});
    if (!adapter)
        return 2;
    WGPUDevice device = NULL;
    wgpuAdapterRequestDevice(
        adapter, NULL,
        (WGPURequestDeviceCallbackInfo){.callback = got_device, .userdata1 = &device});
    if (!device)
        return 2;
    WGPUQueue queue = wgpuDeviceGetQueue(device);

    WGPUShaderSourceWGSL wgsl = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                 .code = {source, length}};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain});
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        device,
        &(WGPUComputePipelineDescriptor){.compute = {.module = module, .entryPoint = {"main", 4}}});

    WGPUBuffer data = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.size = BYTES,
                                        .usage = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc |
                                                 WGPUBufferUsage_CopyDst});
    WGPUBuffer readback = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){
                    .size = BYTES, .usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst});
    float input[WORDS];
    for (int i = 0; i < WORDS; i++)
        input[i] = (float)(i * 3 - 90) / 10;
    wgpuQueueWriteBuffer(queue, data, 0, input, BYTES);
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        device, &(WGPUBindGroupDescriptor){
                    .layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0),
                    .entryCount = 1,
                    .entries = &(WGPUBindGroupEntry){.buffer = data, .size = BYTES}});

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, data, 0, readback, 0, BYTES);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(queue, 1, &commands);

    wgpuBufferMapAsync(readback, WGPUMapMode_Read, 0, BYTES,
                       (WGPUBufferMapCallbackInfo){.callback = mapped});
    wgpuDevicePoll(device, 1, NULL);
    const uint32_t *words = wgpuBufferGetConstMappedRange(readback, 0, BYTES);
    for (int i = 0; i < WORDS; i++)
        printf("%08x%c", words[i], i % 8 == 7 ? '\n' : ' ');
    return 0;
}
