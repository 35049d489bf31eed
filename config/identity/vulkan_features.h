/* Vulkan's features, by the names of their members. A name stands for that member in every
 * structure that has it. */
#ifndef CONFIG_IDENTITY_VULKAN_FEATURES_H
#define CONFIG_IDENTITY_VULKAN_FEATURES_H

#include "base/bits.h"
#include "base/job.h"

enum { VULKAN_FEATURE_LIMIT = 768 };

extern const char *const vulkan_feature_names[];
extern const unsigned vulkan_feature_count;

/* The feature's index, or -1. Letter case does not matter. */
int vulkan_feature_find(const char *name);

/* The same, but any other name fails the job. */
unsigned vulkan_feature_require(struct job *job, const char *name);

/* Features by their indices. All zeros is the empty set. */
struct feature_set {
    uint64_t bits[BITS_WORDS(VULKAN_FEATURE_LIMIT)];
};

static inline bool feature_set_has(const struct feature_set *set, unsigned index)
{
    return bits_has(set->bits, index);
}

static inline void feature_set_add(struct feature_set *set, unsigned index)
{
    bits_add(set->bits, index);
}

static inline void feature_set_remove(struct feature_set *set, unsigned index)
{
    bits_remove(set->bits, index);
}

/* False for a name that is no feature. */
bool feature_set_has_named(const struct feature_set *set, const char *name);

void feature_set_add_all(struct feature_set *set, const struct feature_set *others);
bool feature_set_is_empty(const struct feature_set *set);

#endif
