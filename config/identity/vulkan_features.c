#include "config/identity/vulkan_features.h"

#include "base/macros.h"
#include "base/names.h"
#include "base/text.h"

#include <stdlib.h>

/* Sorted without regard to letter case. */
const char *const vulkan_feature_names[] = {
#include "config/identity/vulkan_feature_names.inc"
};

const unsigned vulkan_feature_count = COUNT_OF(vulkan_feature_names);

_Static_assert(COUNT_OF(vulkan_feature_names) <= VULKAN_FEATURE_LIMIT, "a set holds every feature");

static int compare_names(const void *key, const void *entry)
{
    return text_compare_ignoring_case(key, *(const char *const *)entry);
}

int vulkan_feature_find(const char *name)
{
    const char *const *entry =
        bsearch(name, vulkan_feature_names, vulkan_feature_count, sizeof *entry, compare_names);
    return entry ? (int)(entry - vulkan_feature_names) : -1;
}

bool feature_set_has_named(const struct feature_set *set, const char *name)
{
    int index = vulkan_feature_find(name);
    return index >= 0 && feature_set_has(set, index);
}

void feature_set_add_all(struct feature_set *set, const struct feature_set *others)
{
    for (size_t i = 0; i < COUNT_OF(set->bits); i++)
        set->bits[i] |= others->bits[i];
}

bool feature_set_is_empty(const struct feature_set *set)
{
    for (size_t i = 0; i < COUNT_OF(set->bits); i++) {
        if (set->bits[i])
            return false;
    }
    return true;
}

unsigned vulkan_feature_require(struct job *job, const char *name)
{
    struct names features = {vulkan_feature_names, vulkan_feature_count, sizeof(char *)};
    int index = vulkan_feature_find(name);

    if (index < 0)
        names_fail(job, features, "feature", name);
    return (unsigned)index;
}
