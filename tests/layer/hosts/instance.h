#ifndef TESTS_LAYER_HOSTS_INSTANCE_H
#define TESTS_LAYER_HOSTS_INSTANCE_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

/* The layer reads its rule files here. */
static inline bool create_and_destroy_instance(void)
{
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance;

    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
        return false;
    vkDestroyInstance(instance, NULL);
    return true;
}

#endif
