/* Only Windows has a registry. */
#include "base/os.h"

os_error os_registry_list(struct arena *arena, struct os_key key, struct os_values *values)
{
    (void)arena, (void)key;
    *values = (struct os_values){0};
    return OS_MISSING;
}

os_error os_registry_set(struct os_key key, struct os_value value)
{
    (void)key, (void)value;
    return ENOSYS;
}

os_error os_registry_remove(struct os_key key, const char *name)
{
    (void)key, (void)name;
    return OS_MISSING;
}
