/* Hash maps from 64-bit keys to pointers or numbers, in a job's arena. All zeros is an empty map.
 * Nothing iterates over a map, so output never depends on hashes or addresses. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/job.h"

/* Zero, or NULL, stands for "absent". */
union map_value {
    void *pointer;
    uintptr_t number;
};

struct map {
    struct map_slot *slots;
    uint32_t count, capacity;
};

union map_value map_get(const struct map *map, uint64_t key);

/* The key's value, added as zero if absent. The address holds until the next addition. */
union map_value *map_at(struct job *job, struct map *map, uint64_t key);

/* For interning, where the key is too large to store: the value that `equal` accepts among those
 * with this hash, or else a new NULL one, which the caller fills before it adds another. */
union map_value *map_intern(struct job *job, struct map *map, uint64_t hash,
                            bool (*equal)(const void *value, const void *key), const void *key);

/* The same search, which adds nothing. */
union map_value map_find(const struct map *map, uint64_t hash,
                         bool (*equal)(const void *value, const void *key), const void *key);

/* Makes room for `count` entries in all, which saves growing step by step. */
void map_reserve(struct job *job, struct map *map, size_t count);

#endif
