#include "layer/device/instance.h"

#include "base/os.h"
#include "layer/device/adapter.h"
#include "layer/device/layer_settings.h"
#include "layer/dispatch.h"
#include "layer/hooks.h"
#include "layer/reserve.h"
#include "layer/watch/features.h"
#include "vk/chain.h"
#include "vk/name_list.h"

_Static_assert(sizeof(struct instance) <= RESERVE_RECORD_SIZE, "a spare record is too small");

struct instance *instance_of(const void *handle)
{
    return dispatch_find(handle);
}

/* Returns the loader's link to the next layer, and advances the list so that the next layer
 * finds its own. LoaderLayerInterface.md, "Layer Dispatch Initialization". Android's link ends
 * after pfnNextGetInstanceProcAddr. */
static const VkLayerInstanceLink *take_link(const VkInstanceCreateInfo *info)
{
    CHAIN_FOR_EACH(structure, info->pNext) {
        VkLayerInstanceCreateInfo *loader = (VkLayerInstanceCreateInfo *)structure;

        if (structure->sType == VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO &&
            loader->function == VK_LAYER_LINK_INFO && loader->u.pLayerInfo) {
            const VkLayerInstanceLink *link = loader->u.pLayerInfo;
            loader->u.pLayerInfo = link->pNext;
            return link;
        }
    }
    return NULL;
}

/* A pipe cannot be read twice, and the second try could hang. */
static void check_live_sources(struct settings *settings)
{
    struct database_sources sources;
    struct arena scratch = {0};

    database_find_sources(&scratch, settings, &sources);
    for (size_t i = 0; settings->live && i < sources.count; i++) {
        settings->live = os_path_kind(sources.paths[i]) != OS_PATH_OTHER;
        if (!settings->live)
            log_write(&settings->log, LOG_WARN, "live mode is off, since %s is no regular file",
                      sources.paths[i]);
    }
    arena_free(&scratch);
}

/* False if the layer is switched off. Current loaders let VK_INSTANCE_LAYERS outrank the manifest's
 * off switch, and Android's knows of none. */
static bool read_settings(struct settings *settings, const VkInstanceCreateInfo *info,
                          struct arena *scratch)
{
    if (settings_layer_is_disabled())
        return false;
    settings_read(settings, layer_settings_find(scratch, info));
    if (settings->disable)
        log_write(&settings->log, LOG_INFO, "%s switches the layer off",
                  settings_name(settings, SETTING_DISABLE));
    return !settings->disable;
}

static void configure(struct instance *instance, const VkApplicationInfo *application)
{
    struct os_float_mode callers_mode;

    if (instance->settings.live)
        check_live_sources(&instance->settings);
    program_describe(&instance->program, application->pApplicationName,
                     application->applicationVersion, application->pEngineName,
                     application->engineVersion);

    /* cJSON reads numbers as doubles, and the program may have unmasked traps. */
    os_float_mode_reset(&callers_mode);
    instance->has_rules = database_load(&instance->database, &instance->settings);
    os_float_mode_restore(&callers_mode);
    if (!instance->has_rules)
        log_write(&instance->settings.log, LOG_ERROR,
                  "no memory for the rules; the driver gets every shader as it is");
}

static void free_instance(struct instance *instance)
{
    adapters_free(instance->adapters);
    messengers_free(&instance->messengers);
    database_free(&instance->database);
    settings_free(&instance->settings);
    reserve_free(instance);
}

/* Vulkan 1.0 alone cannot tell which driver a device has. Should memory run out here, the driver
 * is guessed. */
static void ask_for_driver_properties(VkInstanceCreateInfo *info, uint32_t api_version,
                                      struct arena *arena)
{
    static const char name[] = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;

    if (api_version < VK_API_VERSION_1_1)
        name_list_add(arena, &info->ppEnabledExtensionNames, &info->enabledExtensionCount, name);
}

static VkResult create_next_instance(struct instance *instance, const VkInstanceCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    PFN_vkGetInstanceProcAddr get = instance->get_next;
    VkResult result =
        ((PFN_vkCreateInstance)get(NULL, "vkCreateInstance"))(info, allocator, handle);

    if (result != VK_SUCCESS)
        return result;

    /* These must be looked up now. Once the instance exists, the loader answers these names with
     * the top of the chain. */
    instance->handle = *handle;
    instance->destroy_next = (PFN_vkDestroyInstance)get(*handle, "vkDestroyInstance");
    queries_load(&instance->next, get, *handle, info);
    messengers_load(&instance->messengers, get, *handle);

    if (!dispatch_add(*handle, instance)) {
        instance->destroy_next(*handle, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkInstance *handle)
{
    static const VkApplicationInfo anonymous = {VK_STRUCTURE_TYPE_APPLICATION_INFO};
    const VkApplicationInfo *application =
        info->pApplicationInfo ? info->pApplicationInfo : &anonymous;
    const VkLayerInstanceLink *link = take_link(info);
    VkInstanceCreateInfo request = *info;
    struct arena arena = {0};

    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct instance *instance = reserve_allocate(sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *instance = (struct instance){.get_next = link->pfnNextGetInstanceProcAddr};
    settings_init(&instance->settings);
    instance->settings.log.listener = messengers_start(&instance->messengers, info);
    if (read_settings(&instance->settings, info, &arena)) {
        configure(instance, application);
        ask_for_driver_properties(&request, application->apiVersion, &arena);
        if (instance->settings.watches_nan)
            watch_prepare_instance(&request, application->apiVersion, &arena);
    }
    messengers_deliver(&instance->messengers, VK_NULL_HANDLE);
    messengers_forget_chained(&instance->messengers);

    VkResult result = create_next_instance(instance, &request, allocator, handle);
    if (result != VK_SUCCESS)
        free_instance(instance);
    arena_free(&arena);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                const VkAllocationCallbacks *allocator)
{
    struct instance *instance = instance_of(handle);

    if (!instance)
        return;
    dispatch_remove(handle);
    instance->destroy_next(handle, allocator);
    free_instance(instance);
}
