/* The log on its way to the application's VK_EXT_debug_utils messengers.
 *
 * Much is logged under a lock, and a callback may call Vulkan. So a message waits until its thread
 * has left all locks and calls messengers_deliver(). The layer calls the messengers itself:
 * vkSubmitDebugUtilsMessageEXT needs an instance, and holds the loader's lock during a callback. */
#ifndef LAYER_DEVICE_MESSENGERS_H
#define LAYER_DEVICE_MESSENGERS_H

#include "base/os.h"
#include "vk/vulkan.h"

/* One instance's, for any number of threads. Start with all zeros. A message or a messenger for
 * which there is no memory is passed over. */
struct messengers {
    PFN_vkCreateDebugUtilsMessengerEXT create_next;
    PFN_vkDestroyDebugUtilsMessengerEXT destroy_next;
    atomic_uint waiting_count;

    struct os_lock lock; /* guards what follows; no callback runs under it */
    struct messenger *newest;
    uint64_t serial;
    struct message *waiting;
    struct thread_node *delivering_threads; /* those that are inside a callback */
};

/* Takes those in the chain of vkCreateInstance, and returns the listener for the instance's log. */
struct log_listener messengers_start(struct messengers *messengers,
                                     const VkInstanceCreateInfo *info);

/* Those serve only while the instance is created or destroyed, and the latter logs nothing. */
void messengers_forget_chained(struct messengers *messengers);

/* Once the instance exists. */
void messengers_load(struct messengers *messengers, PFN_vkGetInstanceProcAddr get,
                     VkInstance instance);

/* Hands over what this thread has logged. It must hold no lock and run no job. `device` is the
 * messages' object, and may be null. With nothing waiting it takes no lock. */
void messengers_deliver(struct messengers *messengers, VkDevice device);

void messengers_free(struct messengers *messengers);

#endif
