#include "layer/device/messengers.h"

#include "base/text.h"
#include "layer/device/instance.h"
#include "layer/hooks.h"
#include "layer/thread_list.h"
#include "vk/chain.h"

#include <stdlib.h>

struct messenger {
    VkDebugUtilsMessengerEXT handle; /* null for one in the chain of vkCreateInstance */
    VkDebugUtilsMessengerCreateInfoEXT info;
    uint64_t serial; /* greater for a newer one */
    struct messenger *next;
};

struct message_kind {
    VkDebugUtilsMessageSeverityFlagBitsEXT severity;
    const char *id_name;
    int32_t id_number;
};

struct message {
    const struct message_kind *kind;
    uintptr_t thread;
    struct message *next;
    char text[];
};

#define SEVERITY(name) VK_DEBUG_UTILS_MESSAGE_SEVERITY_##name##_BIT_EXT

/* Many programs abort on a message of the type VALIDATION or the severity ERROR. Only one that has
 * brought WGSL, and whose call fails for it, gets the latter. */
enum { MESSAGE_TYPE = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT };

static const struct message_kind log_kinds[LOG_LEVEL_COUNT] = {
    [LOG_ERROR] = {SEVERITY(WARNING), "Shadermend-error", 1},
    [LOG_WARN] = {SEVERITY(WARNING), "Shadermend-warn", 2},
    [LOG_INFO] = {SEVERITY(INFO), "Shadermend-info", 3},
    [LOG_DEBUG] = {SEVERITY(VERBOSE), "Shadermend-debug", 4},
};

static const struct message_kind diagnostic_kinds[LOG_LEVEL_COUNT] = {
    [LOG_ERROR] = {SEVERITY(ERROR), VK_SHADERMEND_WGSL_EXTENSION_NAME},
    [LOG_WARN] = {SEVERITY(WARNING), VK_SHADERMEND_WGSL_EXTENSION_NAME},
};

/* --- Under the lock --- */

/* The newest that wants this kind and is older than `serial`, or NULL. */
static const struct messenger *find_messenger(const struct messengers *messengers,
                                              const struct message_kind *kind, uint64_t serial)
{
    for (const struct messenger *each = messengers->newest; each; each = each->next) {
        if (each->serial < serial && each->info.messageSeverity & kind->severity &&
            each->info.messageType & MESSAGE_TYPE)
            return each;
    }
    return NULL;
}

/* The newest waits first, and the oldest is returned first. */
static struct message *take_messages(struct messengers *messengers, uintptr_t thread)
{
    struct message *taken = NULL;

    for (struct message **link = &messengers->waiting, *message; (message = *link);) {
        if (message->thread != thread) {
            link = &message->next;
            continue;
        }
        *link = message->next;
        message->next = taken;
        taken = message;
        messengers->waiting_count--;
    }
    return taken;
}

/* --- Messages --- */

/* A message of the log reads as its line does. NULL without memory. */
static struct message *make_message(enum log_level level, bool is_diagnostic, const char *given)
{
    struct arena arena = {0};
    struct text text = {.arena = &arena};

    if (is_diagnostic) {
        text_format(&text, "%s", given);
    } else {
        text_format(&text, "shadermend: %s: ", log_level_names[level]);
        text_append_printable(&text, given, strlen(given));
    }
    struct message *message = text.failed ? NULL : malloc(sizeof *message + text.length + 1);
    if (message)
        memcpy(message->text, text_string(&text), text.length + 1);
    arena_free(&arena);
    return message;
}

/* What a callback's own calls log is left out, or it could be called without end. */
static void post(void *context, enum log_level level, bool is_diagnostic, const char *text)
{
    struct messengers *messengers = context;
    const struct message_kind *kind = is_diagnostic ? &diagnostic_kinds[level] : &log_kinds[level];
    uintptr_t thread = os_thread_id();

    os_lock_acquire(&messengers->lock);
    bool is_wanted = find_messenger(messengers, kind, UINT64_MAX) &&
                     !*thread_list_find(&messengers->delivering_threads, thread);
    struct message *message = is_wanted ? make_message(level, is_diagnostic, text) : NULL;
    if (message) {
        message->kind = kind;
        message->thread = thread;
        message->next = messengers->waiting;
        messengers->waiting = message;
        messengers->waiting_count++;
    }
    os_lock_release(&messengers->lock);
}

/* Under the lock, which it gives up for each callback. That may destroy any messenger. */
static void call_messengers(struct messengers *messengers, const struct message *message,
                            VkDevice device)
{
    const VkDebugUtilsObjectNameInfoEXT object = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = VK_OBJECT_TYPE_DEVICE,
        .objectHandle = (uintptr_t)device,
    };
    const VkDebugUtilsMessengerCallbackDataEXT data = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
        .pMessageIdName = message->kind->id_name,
        .messageIdNumber = message->kind->id_number,
        .pMessage = message->text,
        .objectCount = device ? 1 : 0,
        .pObjects = &object,
    };
    struct messenger copy = {.serial = UINT64_MAX};

    for (const struct messenger *next;
         (next = find_messenger(messengers, message->kind, copy.serial));) {
        copy = *next;
        os_lock_release(&messengers->lock);
        copy.info.pfnUserCallback(message->kind->severity, MESSAGE_TYPE, &data,
                                  copy.info.pUserData);
        os_lock_acquire(&messengers->lock);
    }
}

void messengers_deliver(struct messengers *messengers, VkDevice device)
{
    if (!messengers->waiting_count)
        return;
    struct thread_node self = {os_thread_id()};

    os_lock_acquire(&messengers->lock);
    struct message *message = take_messages(messengers, self.id);
    if (message) {
        *thread_list_find(&messengers->delivering_threads, self.id) = &self;
        for (struct message *next; message; message = next) {
            next = message->next;
            call_messengers(messengers, message, device);
            free(message);
        }
        *thread_list_find(&messengers->delivering_threads, self.id) = self.next;
    }
    os_lock_release(&messengers->lock);
}

/* --- Messengers --- */

static void add_messenger(struct messengers *messengers, VkDebugUtilsMessengerEXT handle,
                          const VkDebugUtilsMessengerCreateInfoEXT *info)
{
    struct messenger *messenger = info->pfnUserCallback ? malloc(sizeof *messenger) : NULL;

    if (!messenger)
        return;
    os_lock_acquire(&messengers->lock);
    *messenger = (struct messenger){handle, *info, messengers->serial++, messengers->newest};
    messengers->newest = messenger;
    os_lock_release(&messengers->lock);
}

static void remove_messengers(struct messengers *messengers, VkDebugUtilsMessengerEXT handle)
{
    os_lock_acquire(&messengers->lock);
    for (struct messenger **link = &messengers->newest, *messenger; (messenger = *link);) {
        if (messenger->handle != handle) {
            link = &messenger->next;
            continue;
        }
        *link = messenger->next;
        free(messenger);
    }
    os_lock_release(&messengers->lock);
}

struct log_listener messengers_start(struct messengers *messengers,
                                     const VkInstanceCreateInfo *info)
{
    CHAIN_FOR_EACH(link, info->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT)
            add_messenger(messengers, VK_NULL_HANDLE, (const void *)link);
    }
    return (struct log_listener){post, messengers};
}

void messengers_forget_chained(struct messengers *messengers)
{
    remove_messengers(messengers, VK_NULL_HANDLE);
}

void messengers_load(struct messengers *messengers, PFN_vkGetInstanceProcAddr get,
                     VkInstance instance)
{
    messengers->create_next =
        (PFN_vkCreateDebugUtilsMessengerEXT)get(instance, "vkCreateDebugUtilsMessengerEXT");
    messengers->destroy_next =
        (PFN_vkDestroyDebugUtilsMessengerEXT)get(instance, "vkDestroyDebugUtilsMessengerEXT");
}

void messengers_free(struct messengers *messengers)
{
    while (messengers->newest)
        remove_messengers(messengers, messengers->newest->handle);
    for (struct message *message = messengers->waiting, *next; message; message = next) {
        next = message->next;
        free(message);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDebugUtilsMessengerEXT(
    VkInstance handle, const VkDebugUtilsMessengerCreateInfoEXT *info,
    const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *messenger)
{
    struct messengers *messengers = &instance_of(handle)->messengers;
    VkResult result = messengers->create_next(handle, info, allocator, messenger);

    if (result == VK_SUCCESS)
        add_messenger(messengers, *messenger, info);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDebugUtilsMessengerEXT(
    VkInstance handle, VkDebugUtilsMessengerEXT messenger, const VkAllocationCallbacks *allocator)
{
    struct messengers *messengers = &instance_of(handle)->messengers;

    remove_messengers(messengers, messenger);
    messengers->destroy_next(handle, messenger, allocator);
}
