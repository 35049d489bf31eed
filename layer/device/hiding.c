#include "layer/device/hiding.h"

#include "base/text.h"

#define V1(minor) VK_MAKE_API_VERSION(0, 1, minor, 0)
#define NEVER STRUCTURE_NEVER

/* Before the version `core_from`, `extension` needs one of `any_of`
 * (VUID-vkCreateDevice-ppEnabledExtensionNames-01387). vk.xml has no cycle of these. */
static const struct dependency {
    const char *extension;
    uint32_t core_from;
    const char *any_of[2];
} dependencies[] = {
#include "vk/dependencies.inc"
};

/* Whether the device has some of these extensions, and each that it has is hidden. */
static bool covers_all(const struct adapter *adapter, const char *const *names, size_t count)
{
    bool has_any = false;

    for (size_t i = 0; i < count; i++) {
        if (!physical_device_has_extension(&adapter->physical, names[i]))
            continue;
        if (!hiding_covers_extension(adapter, names[i]))
            return false;
        has_any = true;
    }
    return has_any;
}

bool hiding_covers_extension(const struct adapter *adapter, const char *name)
{
    const string_list *named = &adapter->device_plan.plan->hidden_extensions;

    VECTOR_FOR_EACH(const char *const, hidden, named) {
        if (text_equal_ignoring_case(*hidden, name))
            return true;
    }
    for (size_t i = 0; named->count && i < COUNT_OF(dependencies); i++) {
        const struct dependency *row = &dependencies[i];

        if (adapter->physical.api_version < row->core_from && strcmp(row->extension, name) == 0 &&
            covers_all(adapter, row->any_of, COUNT_OF(row->any_of)))
            return true;
    }
    return false;
}

bool hiding_covers_structure(const struct adapter *adapter, const struct structure *structure)
{
    return adapter->physical.api_version < structure->core_from &&
           covers_all(adapter, structure->extensions, COUNT_OF(structure->extensions));
}
