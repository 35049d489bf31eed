#include "tests/benchmark/naga.h"

#include "tests/support/support.h"

static WGPUAdapter adapter;
static WGPUDevice device;

static void take_adapter(WGPURequestAdapterStatus status, WGPUAdapter given, WGPUStringView message,
                         void *first, void *second)
{
    (void)first, (void)second;
    if (status != WGPURequestAdapterStatus_Success)
        test_fail("wgpu has no adapter: %.*s", (int)message.length, message.data);
    adapter = given;
}

static void take_device(WGPURequestDeviceStatus status, WGPUDevice given, WGPUStringView message,
                        void *first, void *second)
{
    (void)first, (void)second;
    if (status != WGPURequestDeviceStatus_Success)
        test_fail("wgpu has no device: %.*s", (int)message.length, message.data);
    device = given;
}

WGPUDevice naga_start(void)
{
    WGPUInstanceExtras vulkan = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Vulkan};
    WGPUInstance instance =
        wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &vulkan.chain});
    WGPUFeatureName half = WGPUFeatureName_ShaderF16;

    wgpuInstanceRequestAdapter(instance, NULL,
                               (WGPURequestAdapterCallbackInfo){.callback = take_adapter});
    wgpuAdapterRequestDevice(
        adapter, &(WGPUDeviceDescriptor){.requiredFeatureCount = 1, .requiredFeatures = &half},
        (WGPURequestDeviceCallbackInfo){.callback = take_device});
    return device;
}

/* Without an error callback, wgpu-native prints an error and aborts. */
WGPUShaderModule naga_create_module(const char *text, size_t size)
{
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = {text, size}};

    return wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
}

void naga_check(const char *text, size_t size)
{
    wgpuShaderModuleRelease(naga_create_module(text, size));
}
