/* Opening and closing the instance and the device. */
#include "vk/runner/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE_LIMIT = 16, QUEUE_FAMILY_LIMIT = 16 };

uint32_t runner_count_names(const char *const names[RUNNER_NAME_LIMIT])
{
    uint32_t count = 0;
    while (count < RUNNER_NAME_LIMIT && names[count])
        count++;
    return count;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL receive_message(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *message, void *data)
{
    struct runner *runner = data;

    (void)severity;
    if (types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT) {
        runner->validation_messages++;
        fprintf(stderr, "validation: %s\n", message->pMessage);
    } else if (runner->options.on_message) {
        runner->options.on_message(runner->options.data, message);
    }
    return VK_FALSE;
}

static bool create_instance(struct runner *runner)
{
    const struct runner_options *options = &runner->options;
    const char *extensions[RUNNER_NAME_LIMIT + 1] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
    memcpy(extensions + 1, options->instance_extensions, sizeof options->instance_extensions);

    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .pNext = options->instance_next,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = receive_message,
        .pUserData = runner,
    };
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = options->application,
        .applicationVersion = options->application_version,
        .pEngineName = options->engine,
        .engineVersion = options->engine_version,
        .apiVersion = options->api_version,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &messenger,
        .pApplicationInfo = &application,
        .enabledLayerCount = runner_count_names(options->layers),
        .ppEnabledLayerNames = options->layers,
        .enabledExtensionCount = 1 + runner_count_names(options->instance_extensions),
        .ppEnabledExtensionNames = extensions,
    };
    if (!RUNNER_CALL(runner, vkCreateInstance, &info, NULL, &runner->instance))
        return false;

    messenger.pNext = NULL;
    PFN_vkCreateDebugUtilsMessengerEXT create_messenger =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(runner->instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    return RUNNER_CALL(runner, create_messenger, runner->instance, &messenger, NULL,
                       &runner->messenger);
}

static bool choose_physical_device(struct runner *runner)
{
    VkPhysicalDevice devices[DEVICE_LIMIT];
    uint32_t count = COUNT_OF(devices);

    if (!RUNNER_CALL(runner, vkEnumeratePhysicalDevices, runner->instance, &count, devices))
        return false;
    if (runner->options.device_index >= count)
        return runner_check(runner, VK_ERROR_INITIALIZATION_FAILED, "finding the device");
    runner->physical_device = devices[runner->options.device_index];
    vkGetPhysicalDeviceProperties(runner->physical_device, &runner->properties);
    return true;
}

uint32_t runner_version(const struct runner *runner)
{
    return MIN(runner->options.api_version, runner->properties.apiVersion);
}

/* Links the structures that this version has, and then `tail`. */
static void link_features(struct runner_features *features, uint32_t version, void *tail)
{
    features->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    features->v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    features->v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    features->v13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    features->core.pNext = version >= VK_API_VERSION_1_2 ? &features->v11 : tail;
    features->v11.pNext = &features->v12;
    features->v12.pNext = version >= VK_API_VERSION_1_3 ? &features->v13 : tail;
    features->v13.pNext = tail;
}

static void query_device(struct runner *runner)
{
    struct runner_features *features = &runner->features;

    if (runner_version(runner) >= VK_API_VERSION_1_2) {
        VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                                  &runner->properties11};
        runner->properties11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
        runner->properties11.pNext = &runner->properties12;
        runner->properties12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
        vkGetPhysicalDeviceProperties2(runner->physical_device, &properties);

        link_features(features, runner_version(runner), NULL);
        vkGetPhysicalDeviceFeatures2(runner->physical_device, &features->core);
    } else {
        vkGetPhysicalDeviceFeatures(runner->physical_device, &features->core.features);
    }
    features->core.features.robustBufferAccess = VK_FALSE;
    features->v13.robustImageAccess = VK_FALSE;
}

bool runner_open_instance(struct runner *runner, const struct runner_options *options)
{
    *runner = (struct runner){.options = *options};
    if (!options->api_version)
        runner->options.api_version = VK_API_VERSION_1_3;
    if (!create_instance(runner) || !choose_physical_device(runner))
        return false;
    query_device(runner);
    return true;
}

/* One that draws and computes, or else one that computes. */
static uint32_t choose_queue_family(VkPhysicalDevice device)
{
    VkQueueFamilyProperties families[QUEUE_FAMILY_LIMIT];
    uint32_t count = COUNT_OF(families), chosen = 0;

    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT))
            continue;
        chosen = i;
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            break;
    }
    return chosen;
}

bool runner_open_device(struct runner *runner)
{
    if (runner->result)
        return false;
    runner->queue_family = choose_queue_family(runner->physical_device);
    link_features(&runner->features, runner_version(runner), runner->options.device_next);

    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = runner->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1},
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = runner->features.core.pNext,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = runner_count_names(runner->options.device_extensions),
        .ppEnabledExtensionNames = runner->options.device_extensions,
        .pEnabledFeatures = &runner->features.core.features,
    };
    if (!RUNNER_CALL(runner, vkCreateDevice, runner->physical_device, &info, NULL, &runner->device))
        return false;
    vkGetDeviceQueue(runner->device, runner->queue_family, 0, &runner->queue);
    return true;
}

bool runner_open(struct runner *runner, const struct runner_options *options)
{
    return runner_open_instance(runner, options) && runner_open_device(runner);
}

void runner_close(struct runner *runner)
{
    runner_release(runner);
    free(runner->objects);
    if (runner->device) {
        vkFreeMemory(runner->device, runner->buffer_pool.memory, NULL);
        vkFreeMemory(runner->device, runner->image_pool.memory, NULL);
        vkDestroyDevice(runner->device, NULL);
    }
    if (runner->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy_messenger =
            (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
                runner->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy_messenger(runner->instance, runner->messenger, NULL);
    }
    if (runner->instance)
        vkDestroyInstance(runner->instance, NULL);
    runner->buffer_pool = runner->image_pool = (struct runner_pool){0};
    runner->objects = NULL;
    runner->object_capacity = 0;
    runner->device = VK_NULL_HANDLE;
    runner->messenger = VK_NULL_HANDLE;
    runner->instance = VK_NULL_HANDLE;
}

bool runner_has_extension(const struct runner *runner, const char *layer, const char *name)
{
    uint32_t count = 0;
    bool found = false;

    vkEnumerateDeviceExtensionProperties(runner->physical_device, layer, &count, NULL);
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    if (!extensions)
        return false;
    vkEnumerateDeviceExtensionProperties(runner->physical_device, layer, &count, extensions);
    for (uint32_t i = 0; i < count && !found; i++)
        found = strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}
