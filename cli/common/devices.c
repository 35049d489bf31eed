#include "cli/common/devices.h"

#include "base/os.h"
#include "vk/physical_device.h"

static struct device_list describe_all(struct arena *arena, VkInstance instance,
                                       const VkInstanceCreateInfo *info)
{
    struct device_list list = {.why_none = "no Vulkan driver has a device"};
    struct queries queries;
    uint32_t count = 0;

    if (vkEnumeratePhysicalDevices(instance, &count, NULL) < 0 || !count)
        return list;
    VkPhysicalDevice *handles = cli_allocate(arena, count, sizeof *handles);
    if (vkEnumeratePhysicalDevices(instance, &count, handles) < 0)
        return list;

    queries_load(&queries, vkGetInstanceProcAddr, instance, info);
    list.items = cli_allocate(arena, count, sizeof *list.items);
    for (uint32_t i = 0; i < count; i++) {
        struct physical_device physical;

        if (physical_device_open(&physical, &queries, handles[i], arena))
            physical_device_describe(&physical, NULL, &list.items[list.count++]);
    }
    return list;
}

struct device_list devices_list(struct arena *arena)
{
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "shadermend",
                                           .apiVersion = VK_MAKE_API_VERSION(0, 1, 4, 0)};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    const char *off_switch = os_variable("SHADERMEND_DISABLE");
    struct device_list list = {0};
    VkInstance instance;

    if (!off_switch)
        os_set_variable("SHADERMEND_DISABLE", "1");
    VkResult result = vkCreateInstance(&info, NULL, &instance);
    if (result == VK_SUCCESS) {
        list = describe_all(arena, instance, &info);
        vkDestroyInstance(instance, NULL);
    } else {
        list.why_none = result == VK_ERROR_INCOMPATIBLE_DRIVER
                            ? "no Vulkan driver is installed"
                            : cli_format(arena, "vkCreateInstance fails with VkResult %d", result);
    }
    if (!off_switch)
        os_set_variable("SHADERMEND_DISABLE", NULL);
    return list;
}

const char *devices_why_missing(struct arena *arena, struct device_list devices, unsigned index)
{
    if (index < devices.count)
        return NULL;
    return cli_format(arena, "there is no device %u: this machine has %u, counted from 0", index,
                      devices.count);
}

const char *devices_vendor(struct arena *arena, const struct device *device)
{
    const char *name = device_vendor_name(device->vendor_id);
    return name ? name : cli_format(arena, "0x%04x", device->vendor_id);
}

const char *devices_driver(struct arena *arena, const struct device *device)
{
    const char *name = device_driver_name(device->driver_id);
    return name ? name : cli_format(arena, "%u", device->driver_id);
}

void devices_describe(struct text *text, const struct device *device)
{
    text_append_printable(text, device->name, strlen(device->name));
    text_format(text, "%sdriver %s%s, version %s", *device->name ? ": " : "",
                devices_driver(text->arena, device), device->driver_is_guessed ? " (a guess)" : "",
                version_text(&device->version).string);
    text_format(text, ", vendor %s, device 0x%04x, %s", devices_vendor(text->arena, device),
                device->device_id, platform_names[device->platform]);
}

uint32_t devices_loader_version(void)
{
    PFN_vkEnumerateInstanceVersion enumerate =
        (PFN_vkEnumerateInstanceVersion)vkGetInstanceProcAddr(NULL, "vkEnumerateInstanceVersion");
    uint32_t version = VK_API_VERSION_1_0;

    if (enumerate)
        enumerate(&version);
    return version;
}
