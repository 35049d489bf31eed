/* The Linux driver that HAL_DRIVER names, as Android's Vulkan HAL. Both kinds of driver mark their
 * dispatchable objects with 0x01CDC0DE, so nothing is wrapped. */
#include <hardware/hwvulkan.h>
#include <vulkan/vk_icd.h>

extern "C" android_namespace_t *android_get_exported_namespace(const char *)
{
    return nullptr;
}

static int open_device(const hw_module_t *, const char *, hw_device_t **opened)
{
    static hwvulkan_device_t device;
    const char *path = getenv("HAL_DRIVER");
    void *driver = path ? dlopen(path, RTLD_NOW) : nullptr;
    uint32_t version = 5;

    if (!driver)
        return -ENOENT;
    ((PFN_vk_icdNegotiateLoaderICDInterfaceVersion)dlsym(
        driver, "vk_icdNegotiateLoaderICDInterfaceVersion"))(&version);
    auto get = (PFN_vkGetInstanceProcAddr)dlsym(driver, "vk_icdGetInstanceProcAddr");

    device.EnumerateInstanceExtensionProperties = (PFN_vkEnumerateInstanceExtensionProperties)get(
        nullptr, "vkEnumerateInstanceExtensionProperties");
    device.CreateInstance = (PFN_vkCreateInstance)get(nullptr, "vkCreateInstance");
    device.GetInstanceProcAddr = get;
    *opened = &device.common;
    return 0;
}

int hw_get_module(const char *id, const hw_module_t **module)
{
    static hw_module_methods_t methods = {open_device};
    static const hw_module_t only = {id, &methods};

    *module = &only;
    return 0;
}
