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

/* Open addressing with linear probing. A free slot has the key 0. */
struct map_slot {
    uint64_t key;
    union map_value value;
};

struct map {
    struct map_slot *slots;
    uint32_t count, capacity;
};

union map_value map_get(const struct map *map, uint64_t key);

/* The key's value, added as zero if absent. The address holds until the next addition. */
union map_value *map_at(struct job *job, struct map *map, uint64_t key);

/* The search of map_intern(), which adds nothing. */
union map_value map_find(const struct map *map, uint64_t hash,
                         bool (*equal)(const void *value, const void *key), const void *key);

/* Makes room for `count` entries in all, which saves growing step by step. */
void map_reserve(struct job *job, struct map *map, size_t count);

static inline bool map_has_room(const struct map *map, size_t count)
{
    return count <= map->capacity / 4 * 3;
}

/* The key 0 is stored as one that no id, address or pair of them takes. */
static inline uint64_t map_stored_key(uint64_t key)
{
    return key ? key : UINT64_C(0xD6E8FEB86659FD93);
}

static inline struct map_slot *map_probe(const struct map *map, uint64_t hash,
                                         bool (*equal)(const void *, const void *), const void *key)
{
    /* Fibonacci hashing: the high half of the product depends on every bit of the key. */
    uint64_t mixed = (hash * UINT64_C(0x9E3779B97F4A7C15)) >> 32;

    for (uint32_t i = (uint32_t)((mixed * map->capacity) >> 32);;
         i = (i + 1) & (map->capacity - 1)) {
        struct map_slot *slot = &map->slots[i];
        if (!slot->key)
            return slot;
        if (slot->key == hash &&
            (!equal || !slot->value.pointer || equal(slot->value.pointer, key)))
            return slot;
    }
}

/* For interning, where the key is too large to store: the value that `equal` accepts among those
 * with this hash, or else a new NULL one, which the caller fills before it adds another. It is
 * inline so that `equal` can be. */
static inline union map_value *map_intern(struct job *job, struct map *map, uint64_t hash,
                                          bool (*equal)(const void *value, const void *key),
                                          const void *key)
{
    if (!map_has_room(map, map->count + 1))
        map_reserve(job, map, map->count + 1);
    struct map_slot *slot = map_probe(map, map_stored_key(hash), equal, key);
    if (!slot->key) {
        slot->key = map_stored_key(hash);
        map->count++;
    }
    return &slot->value;
}

#endif
