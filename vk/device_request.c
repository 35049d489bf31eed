#include "vk/device_request.h"

#include "base/os.h"
#include "vk/chain.h"
#include "vk/name_list.h"

/* A feature that is changed in the application's own structure, and restored after the call. No
 * other thread's vkCreateDevice can see the change, since the loader holds a lock around each. */
struct patched_feature {
    VkBool32 *member;
    VkBool32 original;
    struct patched_feature *next;
};

/* The features of Vulkan 1.0, which pEnabledFeatures may hold in place of this structure. */
static const struct structure *core_structure(void)
{
    return structure_find(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
}

struct feature_set device_request_features(const struct device_request *request)
{
    const VkBool32 *core = (const VkBool32 *)request->info.pEnabledFeatures;
    struct feature_set features = {0};

    if (core)
        structure_collect_features(core_structure(), core, &features);
    CHAIN_FOR_EACH(link, request->info.pNext)
        structure_collect_features(structure_find(link->sType), structure_feature_values(link),
                                   &features);
    return features;
}

uint32_t device_request_conditions(const struct device_request *request)
{
    struct feature_set enabled = device_request_features(request);
    uint32_t holding = 0;

    if (feature_set_has_named(&enabled, "vulkanMemoryModel") &&
        !feature_set_has_named(&enabled, "vulkanMemoryModelDeviceScope"))
        holding |= PASS_NO_DEVICE_SCOPE;
    if (name_list_has(request->info.ppEnabledExtensionNames, request->info.enabledExtensionCount,
                      VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME))
        holding |= PASS_UNRESTRICTED_DEPTH;
    if (feature_set_has_named(&enabled, "shaderTessellationAndGeometryPointSize"))
        holding |= PASS_LATER_STAGES_READ_POINT_SIZE;
    return holding;
}

static bool patch_in_place(struct device_request *request, VkBool32 *member, VkBool32 value)
{
    struct patched_feature *patched = arena_allocate(&request->arena, sizeof *patched);

    if (!patched)
        return false;
    *patched = (struct patched_feature){member, *member, request->patched};
    if (os_write_memory(member, &value, sizeof value))
        return false;
    request->patched = patched;
    return true;
}

static bool set_member(struct device_request *request, const void *link, int index, VkBool32 value)
{
    if (structure_feature_values(link)[index] == value)
        return true;
    if (!chain_can_edit(request->info.pNext, link))
        return patch_in_place(request, &structure_feature_values(link)[index], value);

    void *copy = chain_edit(&request->arena, &request->info.pNext, link);
    if (copy)
        structure_feature_values(copy)[index] = value;
    return copy;
}

bool device_request_disable(struct device_request *request, const char *name)
{
    int feature = vulkan_feature_find(name);
    bool done = true;

    /* An edit copies no structure after its target, so `link->pNext` is still in the edited
     * chain. */
    CHAIN_FOR_EACH(link, request->info.pNext) {
        int index = structure_feature_index(structure_find(link->sType), feature);

        if (index >= 0)
            done &= set_member(request, link, index, VK_FALSE);
    }
    return done;
}

/* Makes sure that the device is created with a version or an extension that has the structure. */
static bool enable_structure(struct device_request *request, const struct physical_device *physical,
                             const struct structure *structure)
{
    VkDeviceCreateInfo *info = &request->info;
    const char *offered = NULL;

    if (physical->api_version >= structure->core_from)
        return true;
    for (size_t i = 0; i < COUNT_OF(structure->extensions); i++) {
        const char *name = structure->extensions[i];

        if (name_list_has(info->ppEnabledExtensionNames, info->enabledExtensionCount, name))
            return true;
        if (physical_device_has_extension(physical, name))
            offered = name;
    }
    return offered && physical->api_version >= structure->standalone_from &&
           name_list_add(&request->arena, &info->ppEnabledExtensionNames,
                         &info->enabledExtensionCount, offered);
}

/* Only for a chain without VkPhysicalDeviceFeatures2: VUID-VkDeviceCreateInfo-pNext-00373. */
static void enable_core(struct device_request *request, int index)
{
    if (request->info.pEnabledFeatures)
        request->core_features = *request->info.pEnabledFeatures;
    ((VkBool32 *)&request->core_features)[index] = VK_TRUE;
    request->info.pEnabledFeatures = &request->core_features;
}

static bool add_structure(struct device_request *request, const struct structure *structure,
                          int index)
{
    VkBaseInStructure *link = arena_allocate(&request->arena, structure->size);

    if (!link)
        return false;
    memset(link, 0, structure->size);
    *link = (VkBaseInStructure){structure->type, request->info.pNext};
    structure_feature_values(link)[index] = VK_TRUE;
    request->info.pNext = link;
    return true;
}

/* VkPhysicalDeviceVulkan12Features and its like must not share a chain with the older structures
 * whose features they repeat, and the application may have used those.
 * VUID-VkDeviceCreateInfo-pNext-02830. */
static bool is_version_structure(const struct structure *structure)
{
    return structure->core_from >= VK_API_VERSION_1_2 && !structure->extensions[0];
}

bool device_request_enable(struct device_request *request, const struct physical_device *physical,
                           const char *name)
{
    int feature = vulkan_feature_find(name);

    CHAIN_FOR_EACH(link, request->info.pNext) {
        const struct structure *structure = structure_find(link->sType);
        int index = structure_feature_index(structure, feature);

        if (index >= 0)
            return enable_structure(request, physical, structure) &&
                   set_member(request, link, index, VK_TRUE);
    }
    for (size_t i = 0; i < structure_count; i++) {
        const struct structure *structure = &structure_table[i];
        int index = structure_feature_index(structure, feature);

        if (index >= 0 && structure == core_structure()) {
            enable_core(request, index);
            return true;
        }
        if (index >= 0 && !is_version_structure(structure) &&
            enable_structure(request, physical, structure))
            return add_structure(request, structure, index);
    }
    return false;
}

void device_request_free(struct device_request *request)
{
    for (struct patched_feature *patched = request->patched; patched; patched = patched->next)
        *patched->member = patched->original;
    arena_free(&request->arena);
}
