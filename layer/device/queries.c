/* How a physical device looks to the application: without what is hidden, with what is emulated,
 * and with cache keys that depend on the plan. */
#include "layer/device/adapter.h"
#include "layer/device/hiding.h"
#include "layer/hooks.h"
#include "layer/listing.h"
#include "vk/chain.h"

/* --- Extensions --- */

/* The loader adds an implicit layer's extensions to the driver's, even if the layer is disabled. */
static bool list_without_ours(const struct instance *instance, VkPhysicalDevice handle,
                              struct listing *listing)
{
    struct physical_device physical;
    struct arena arena = {0};
    bool opened = physical_device_open(&physical, &instance->next, handle, &arena);

    for (uint32_t i = 0; opened && i < physical.extension_count; i++) {
        if (strcmp(physical.extensions[i].extensionName, VK_SHADERMEND_WGSL_EXTENSION_NAME) != 0)
            listing_add(listing, &physical.extensions[i]);
    }
    arena_free(&arena);
    return opened;
}

/* Also where nothing is hidden: the loader builds the list anew for each call that reaches it. */
static void list_without_hidden(const struct adapter *adapter, struct listing *listing)
{
    for (uint32_t i = 0; i < adapter->physical.extension_count; i++) {
        const VkExtensionProperties *extension = &adapter->physical.extensions[i];

        if (!hiding_covers_extension(adapter, extension->extensionName))
            listing_add(listing, extension);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateDeviceExtensionProperties(
    VkPhysicalDevice handle, const char *layer, uint32_t *count, VkExtensionProperties *extensions)
{
    static const VkExtensionProperties ours = {VK_SHADERMEND_WGSL_EXTENSION_NAME,
                                               VK_SHADERMEND_WGSL_SPEC_VERSION};
    struct instance *instance = instance_of(handle);
    const struct adapter *adapter = adapter_of(instance, handle);
    struct listing listing = LISTING(count, extensions);
    bool of_driver = !layer || !*layer;

    if (!of_driver && strcmp(layer, SHADERMEND_LAYER_NAME) == 0) {
        if (adapter && !hiding_covers_extension(adapter, ours.extensionName))
            listing_add(&listing, &ours);
    } else if (of_driver && adapter) {
        list_without_hidden(adapter, &listing);
    } else if (!of_driver || !list_without_ours(instance, handle, &listing)) {
        return instance->next.EnumerateDeviceExtensionProperties(handle, layer, count, extensions);
    }
    return listing_end(&listing, count);
}

/* --- Features --- */

static void adjust_features(const struct adapter *adapter, VkStructureType type, VkBool32 *values)
{
    const struct structure *structure = structure_find(type);

    if (!adapter || !structure)
        return;

    const struct plan *plan = adapter->device_plan.plan;
    bool all_hidden = hiding_covers_structure(adapter, structure);

    /* Features are emulated only in a structure that the driver knows, since a program could not
     * enable any other. */
    bool is_filled = adapter->physical.own_version >= structure->core_from ||
                     physical_device_has_structure(&adapter->physical, structure);

    for (uint32_t i = 0; i < structure->feature_count; i++) {
        if (all_hidden || feature_set_has(&plan->hidden, structure->features[i]))
            values[i] = VK_FALSE;
        else if (is_filled && feature_set_has(&plan->emulated, structure->features[i]))
            values[i] = VK_TRUE;
    }
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures(VkPhysicalDevice handle,
                                                          VkPhysicalDeviceFeatures *features)
{
    struct instance *instance = instance_of(handle);

    instance->next.GetPhysicalDeviceFeatures(handle, features);
    adjust_features(adapter_of(instance, handle), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                    (VkBool32 *)features);
}

static void adjust_feature_chain(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2 *features)
{
    const struct adapter *adapter = adapter_of(instance_of(handle), handle);

    CHAIN_FOR_EACH(link, (const void *)features)
        adjust_features(adapter, link->sType, structure_feature_values(link));
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2(VkPhysicalDevice handle,
                                                           VkPhysicalDeviceFeatures2 *features)
{
    instance_of(handle)->next.GetPhysicalDeviceFeatures2(handle, features);
    adjust_feature_chain(handle, features);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2KHR(VkPhysicalDevice handle,
                                                              VkPhysicalDeviceFeatures2 *features)
{
    instance_of(handle)->next.GetPhysicalDeviceFeatures2KHR(handle, features);
    adjust_feature_chain(handle, features);
}

/* --- Properties --- */

static void mark_key(VkPhysicalDevice handle, const char *extension, uint8_t key[VK_UUID_SIZE])
{
    const struct adapter *adapter = adapter_of(instance_of(handle), handle);

    /* Without the extension the driver has not written the key. */
    if (adapter && physical_device_has_extension(&adapter->physical, extension))
        device_plan_mark_key(&adapter->device_plan, key);
}

/* pipelineCacheUUID stays: the driver finds a pipeline cache's entries by the mended code. */
static void adjust_properties(VkPhysicalDevice handle, VkPhysicalDeviceProperties2 *properties)
{
    VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT *identifiers = chain_find(
        properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT);
    VkPhysicalDeviceShaderObjectPropertiesEXT *objects =
        chain_find(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT);

    if (identifiers)
        mark_key(handle, VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME,
                 identifiers->shaderModuleIdentifierAlgorithmUUID);
    if (objects)
        mark_key(handle, VK_EXT_SHADER_OBJECT_EXTENSION_NAME, objects->shaderBinaryUUID);
}

VKAPI_ATTR void VKAPI_CALL
hook_GetPhysicalDeviceProperties2(VkPhysicalDevice handle, VkPhysicalDeviceProperties2 *properties)
{
    instance_of(handle)->next.GetPhysicalDeviceProperties2(handle, properties);
    adjust_properties(handle, properties);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceProperties2KHR(
    VkPhysicalDevice handle, VkPhysicalDeviceProperties2 *properties)
{
    instance_of(handle)->next.GetPhysicalDeviceProperties2KHR(handle, properties);
    adjust_properties(handle, properties);
}
